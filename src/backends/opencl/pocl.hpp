#pragma once

#include <string>

#include "model/device_info.hpp"

// PoCL reads its settings from the environment when it starts, and compiles through files in a
// cache folder, which it trusts.
namespace textune::opencl {

inline bool is_pocl(const DeviceInfo& device) {
  return device.driver.starts_with("Portable Computing Language");
}

struct PoclCache {
  /// Why the folder that was asked for can't be written. The text is empty if it can.
  std::string obstacle;
  /// The folder in use. If none can be written, this is empty and PoCL can't compile.
  std::string folder;
};

/// Sets PoCL's environment variables on the first call, which must come before PoCL starts. The
/// user's own settings win, except for a cache folder that can't be written.
const PoclCache& configure_pocl();

}  // namespace textune::opencl
