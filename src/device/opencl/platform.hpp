#pragma once

#include <string>

#include "device/opencl/api.hpp"
#include "model/device_info.hpp"

namespace textune::opencl {

/// A device as its runtime describes it, before any probe.
struct ListedDevice {
  cl_platform_id platform = nullptr;
  cl_device_id handle = nullptr;
  DeviceInfo info;
  /// The runtime keeps its own cache, as PoCL does, so textune stores no binaries. Asking PoCL for
  /// one would compile every kernel once more.
  bool caches_programs = false;
  /// This is false where events carry no real times, so that the host's clock has to serve.
  bool event_timers = true;
  double timer_step_ms = 0;

  /// Identifies the device and its runtime in the cache keys of programs and of probe results.
  [[nodiscard]] std::string fingerprint() const {
    return info.name + "\n" + info.driver + "\n" + info.compiler;
  }
};

const ListedDevice& listed_device(int index);

}  // namespace textune::opencl
