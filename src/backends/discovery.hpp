#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backends/backend.hpp"

namespace textune {

struct Discovery {
  std::vector<DeviceInfo> devices;
  std::string default_id;  ///< Empty where there is no device.
  /// For each missing or unusable driver, compiler or GPU: what was looked for, what to install.
  std::vector<std::string> notes;
};
Discovery discover_devices();

/// `id` is "cuda:0", "opencl:1", or empty for the first discrete GPU, any GPU, then a CPU.
/// Throws UnavailableError, or InputError for a malformed id.
DeviceInfo choose_device(const std::string& id, bool require_gpu);
std::unique_ptr<Device> open_device(const std::string& id);

/// The documented limits of an architecture such as "sm_90". Needs no GPU, driver or NVRTC.
DeviceInfo offline_target(const std::string& architecture);

/// Calls the back end's `repair_cache`, if it has one.
bool repair_runtime_cache(const DeviceInfo& device);

}  // namespace textune
