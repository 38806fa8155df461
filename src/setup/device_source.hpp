#pragma once

#include <memory>
#include <vector>

#include "codegen/setup_kernels.hpp"
#include "reference/narrowing.hpp"
#include "setup/device.hpp"
#include "setup/kernel_pool.hpp"

namespace textune {

/// The buffers of one storage that set-up kernels write.
struct SetupTargets {
  const Buffer* copy = nullptr;
  const Buffer* surveys = nullptr;
  const Buffer* verdict = nullptr;  ///< It starts with the flag for a value that narrowing spoils.
};

/// An input as the user has it in device memory, with its further mip levels in a dense chain.
class DeviceSource {
 public:
  DeviceSource(Device& device, KernelPool& kernels, const Input& input, const HostImage& image);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Buffer& buffer() const { return *buffer_; }
  [[nodiscard]] const Buffer* chain() const { return chain_.get(); }

  /// Launches for set-up steps that write the chain or `targets`. Throws CompileError.
  [[nodiscard]] std::vector<Launch> launches(const std::vector<SetupStep>& steps,
                                             const SetupTargets& targets,
                                             const NarrowedRange& range) const;

  /// Builds the chain, unless it was given, and appends its levels to `image`.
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
