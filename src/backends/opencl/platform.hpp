#pragma once

#include <string>

#include "backends/opencl/api.hpp"
#include "model/device_info.hpp"

namespace textune::opencl {

/// A device as its runtime describes it, before any probe.
struct ListedDevice {
  cl_platform_id platform = nullptr;
  cl_device_id handle = nullptr;
  DeviceInfo info;
  /// PoCL keeps its own cache, and asking it for a binary compiles every kernel once more.
  bool caches_programs = false;
  /// False where events carry no real times, so that the host's clock has to serve.
  bool event_timers = true;
  double timer_step_ms = 0;

  /// Differs wherever compiled code or a probe's answer could.
  [[nodiscard]] std::string fingerprint() const {
    return info.name + "\n" + info.driver + "\n" + info.compiler;
  }
};

const ListedDevice& listed_device(int index);

}  // namespace textune::opencl
