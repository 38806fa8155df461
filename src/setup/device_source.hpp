#pragma once

#include <memory>
#include <vector>

#include "setup/kernel_pool.hpp"

namespace textune {

/// An input as the user has it in device memory: level 0, and any further levels that files gave.
class DeviceSource {
 public:
  DeviceSource(Device& device, KernelPool& kernels, const Input& input, const HostImage& image);
  /// Stands for buffers that something else owns, and that must outlive their use.
  DeviceSource(Device& device, KernelPool& kernels, const Input& input, const Buffer& buffer,
               std::vector<const Buffer*> upper_levels);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] KernelPool& kernels() const { return kernels_; }
  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Buffer& buffer() const { return *buffer_; }
  /// One buffer for each level from 1 on. It is empty where the device builds them.
  [[nodiscard]] const std::vector<const Buffer*>& upper_levels() const { return upper_levels_; }

  /// Takes other buffers, which are laid out as the last were. Each StagedInput must then follow.
  void move_to(const Buffer& buffer, std::span<const Buffer* const> upper_levels);

  /// Sends level 0 from the host again, and returns how long that took.
  [[nodiscard]] double time_upload_ms(const HostImage& image) const;

 private:
  Device& device_;
  KernelPool& kernels_;
  const Input& input_;
  std::unique_ptr<Buffer> owned_;
  const Buffer* buffer_;
  std::vector<std::unique_ptr<Buffer>> owned_levels_;
  std::vector<const Buffer*> upper_levels_;
};

}  // namespace textune
