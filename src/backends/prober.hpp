#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "setup/device.hpp"

// A probe is a small read with a known answer, which shows what a driver gets wrong. Its findings
// are lines of "topic subject reason", which is also how the disk cache keeps them.
namespace textune {

/// The probes that back ends share. The program must have the kernels read_floats, read_unsigned
/// and read_signed, each of which takes a 2D texture, a buffer of x coordinates and one for the
/// texels.
class Prober {
 public:
  using Float4 = std::array<float, 4>;

  Prober(Device& device, const std::string& kernel_file);

  /// Finds the formats that are misread, how many bits filtered results have, and whether the
  /// filter takes in a NaN of weight 0. It passes over formats that are known to be lacking.
  std::string format_findings();
  /// How many fraction bits the filter's weights have. Call it after `format_findings`.
  int weight_bits();

  static Bytes encoded(Format format, const std::vector<Texel>& texels);
  /// Makes an array, and fills each of its levels.
  std::unique_ptr<Array> filled(const ArrayShape& shape, const std::vector<Bytes>& levels);
  /// Runs `count` threads of a kernel whose last parameter receives one float4 from each.
  std::vector<Float4> run(const char* entry, std::int64_t count, std::vector<Argument> arguments,
                          int block = 1);
  /// Samples a texture of one row at each of the coordinates.
  std::vector<Float4> read_row(Format format, const Bytes& texels, const TextureState& state,
                               const std::vector<float>& xs);

 private:
  std::string format_fault(Format format);
  int result_bits(Format format);
  bool skips_zero_weights();

  Device& device_;
  std::unique_ptr<Program> program_;
  /// The formats to measure the weights on, each with the step of its filtered results.
  std::vector<std::pair<Format, double>> result_steps_;
};

/// The findings of `probe`, from the disk cache if the driver and the kernel file are as they were.
/// Throws UnavailableError if the probe fails.
std::string cached_findings(const DeviceInfo& device, const std::string& kernel_file,
                            const std::function<std::string()>& probe);
void apply_findings(const std::string& findings, DeviceInfo& device);

}  // namespace textune
