#pragma once

#include <functional>
#include <string>

#include "measure/file_descriptor.hpp"
#include "model/device_info.hpp"

namespace textune {

/// Makes runs on one physical device wait for each other, whoever starts them. The locks are files
/// in TEXTUNE_LOCK_DIR, else in /tmp.
class DeviceLock {
 public:
  /// Blocks until the device is free, after giving `tell` a line about the wait.
  DeviceLock(const DeviceInfo& device, const std::function<void(const std::string&)>& tell);

 private:
  FileDescriptor file_;
};

}  // namespace textune
