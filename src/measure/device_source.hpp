#pragma once

#include <memory>
#include <vector>

#include "codegen/setup_kernels.hpp"
#include "device/device.hpp"
#include "measure/kernel_pool.hpp"
#include "reference/narrowing.hpp"

namespace textune {

/// The buffers of one storage that set-up kernels write.
struct SetupTargets {
  const Buffer* copy = nullptr;
  const Buffer* surveys = nullptr;
  /// This buffer starts with a flag, which is set if narrowing changes a value too much.
  const Buffer* verdict = nullptr;
};

/// An input as the user has it in device memory. Its mip levels after the first are packed densely
/// in a second buffer, the chain.
class DeviceSource {
 public:
  DeviceSource(Device& device, KernelPool& kernels, const Input& input, const HostImage& image);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Buffer& buffer() const { return *buffer_; }
  [[nodiscard]] const Buffer* chain() const { return chain_.get(); }

  /// Builds the steps' kernels and returns their launches, which write the chain or `targets`.
  /// Throws CompileError.
  [[nodiscard]] std::vector<Launch> launches(const std::vector<SetupStep>& steps,
                                             const SetupTargets& targets,
                                             const NarrowedRange& range) const;

  /// Builds the mip levels on the device, unless they were given, and appends them to `image`.
  void read_built_levels(HostImage& image) const;

  /// Sends level 0 from the host again, and returns how long that took.
  [[nodiscard]] double time_upload_ms(const HostImage& image) const;

 private:
  Device& device_;
  KernelPool& kernels_;
  const Input& input_;
  std::unique_ptr<Buffer> buffer_;
  std::unique_ptr<Buffer> chain_;
};

KernelDescriptor kernel_descriptor(const KernelLevel& base, int levels, const NarrowedRange& range);

}  // namespace textune
