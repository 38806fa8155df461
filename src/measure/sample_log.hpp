#pragma once

#include <optional>
#include <vector>

#include "device/device.hpp"
#include "io/results.hpp"

namespace textune {

/// One case's samples in one process. Throttled ones count only while there are too few others.
class SampleLog {
 public:
  void add(const Timing& timing, std::optional<double> calibration_ms);

  [[nodiscard]] int taken() const { return static_cast<int>(all_.times_ms.size()); }
  [[nodiscard]] const std::vector<double>& times_ms() const { return counted().times_ms; }
  void write_to(Case& measured) const;

 private:
  struct Series {
    std::vector<double> times_ms;
    std::vector<double> calibration_ms;
  };
  [[nodiscard]] const Series& counted() const;

  Series all_;
  Series unthrottled_;
};

}  // namespace textune
