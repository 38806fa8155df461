#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backends/backend.hpp"

namespace textune {

struct Discovery {
  std::vector<DeviceInfo> devices;
  std::string default_id;  ///< It is empty if there is no device.
  /// Each note is about a missing or unusable driver, compiler or GPU, and says what was looked for
  /// and what to install.
  std::vector<std::string> notes;
};
Discovery discover_devices();

/// `id` is a name such as "cuda:0" or "opencl:1". An empty one chooses the first discrete GPU, else
/// any GPU, else a CPU. Throws UnavailableError, or InputError for a malformed id.
DeviceInfo choose_device(const std::string& id, bool require_gpu, Probes probes = Probes::all);
std::unique_ptr<Device> open_device(const std::string& id, Probes probes = Probes::all);

/// The documented limits of an architecture such as "sm_90". Needs no GPU, driver or NVRTC.
DeviceInfo offline_target(const std::string& architecture);

/// Calls the back end's `repair_cache`, if it has one.
bool repair_runtime_cache(const DeviceInfo& device);

}  // namespace textune
