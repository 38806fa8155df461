#pragma once

#include <optional>
#include <vector>

#include "measure/batch_timer.hpp"
#include "results/results.hpp"

namespace textune {

/// One case's samples in one process. Samples that were taken while the clock was throttled count
/// only while there are too few others.
class SampleLog {
 public:
  /// A sample of a longer batch discards those before it, which the timer's step blurs more.
  void add(const Sample& sample, std::optional<double> calibration_ms);

  [[nodiscard]] int taken() const { return static_cast<int>(all_.times_ms.size()); }
  [[nodiscard]] const std::vector<double>& times_ms() const { return counted().times_ms; }
  [[nodiscard]] double step_ms() const { return step_ms_; }
  void write_to(Case& measured) const;

 private:
  struct Series {
    std::vector<double> times_ms;
    std::vector<double> calibration_ms;
    std::vector<double> clocks_mhz;
  };
  [[nodiscard]] const Series& counted() const;

  Series all_;
  Series unthrottled_;
  int launches_ = 1;
  double step_ms_ = 0;
};

}  // namespace textune
