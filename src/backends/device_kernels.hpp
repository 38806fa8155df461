#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "setup/device.hpp"

namespace textune {

/// The source of the kernels that the back ends themselves use, by their paths under kernels/.
const std::map<std::string, std::string_view>& device_kernel_files();

std::unique_ptr<Program> build_device_kernel(Device& device, const std::string& path);

/// Evicts a device's caches by reading a larger buffer. Writing it would leave dirty lines, and
/// the next kernel would pay for writing them back.
class CacheFlusher {
 public:
  explicit CacheFlusher(Device& device);
  void flush();

 private:
  Device& device_;
  std::unique_ptr<Program> program_;
  std::unique_ptr<Buffer> buffer_;
  Launch launch_;
};

}  // namespace textune
