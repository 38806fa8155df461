#pragma once

#include <memory>

#include "measure/batch_timer.hpp"
#include "results/results.hpp"
#include "setup/device.hpp"

// Fixed kernels that measure the device itself.
namespace textune {

/// Timed beside the cases, it shows how fast the device was at that moment.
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

/// The device with its copy bandwidth and cached texel rate, each left out where it can't be had.
DeviceRecord measure_ceilings(Device& device);

}  // namespace textune
