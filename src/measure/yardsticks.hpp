#pragma once

#include <memory>

#include "measure/batch_timer.hpp"
#include "results/results.hpp"
#include "setup/device.hpp"

// Fixed kernels that measure the device itself.
namespace textune {

/// A fixed kernel that is timed beside the cases, to show how fast the device was at that moment.
class Calibration {
 public:
  explicit Calibration(Device& device);
  double time_ms();

 private:
  Device& device_;
  std::unique_ptr<Program> program_;
  std::unique_ptr<Buffer> image_;
  std::unique_ptr<Buffer> sums_;
  Launch launch_;
  BatchTimer timer_;
};

/// Measures the device's copy bandwidth and cached texel rate, and leaves out one that fails.
DeviceRecord measure_ceilings(Device& device);

}  // namespace textune
