#pragma once

#include <string>

#include "backends/backend.hpp"
#include "backends/opencl/api.hpp"

namespace textune::opencl {

/// A device as its runtime describes it, before any probe.
struct ListedDevice {
  cl_platform_id platform = nullptr;
  cl::Device handle;
  DeviceInfo info;
  /// The runtime keeps its own cache, as PoCL does, so textune stores no binaries. Asking PoCL for
  /// one would compile every kernel once more.
  bool caches_programs = false;
  /// This is false where events carry no real times, so that the host's clock has to serve.
  bool event_timers = true;
  double timer_step_ms = 0;

  /// Identifies the device and its runtime in the cache keys of programs.
  [[nodiscard]] std::string fingerprint() const {
    return info.name + "\n" + info.driver + "\n" + info.compiler;
  }
};

Survey survey();
const ListedDevice& listed_device(int index);
/// The device with what its probes found, which come from the disk cache where they can.
ListedDevice probed_device(int index, Probes probes);

struct ImageLimits {
  std::int64_t width, height, layers, buffer_texels;
  Extent volume;
};
/// Those limits in the form of `Limits::max_box`.
std::map<std::string, Extent> image_boxes(const ImageLimits& limits);
/// The features that core OpenCL doesn't have, each with the reason.
std::map<Feature, std::string> lacks_of_every_device();

}  // namespace textune::opencl
