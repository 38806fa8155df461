#pragma once

#include <functional>
#include <optional>

#include "setup/device.hpp"

namespace textune {

/// An idle GPU lowers its clock, and takes a while under load to raise it again. This class says
/// when the clock has risen. It learns the clock that the GPU works at, which boost, a power cap or
/// a lock may put on either side of the rated one.
class ClockRamp {
 public:
  explicit ClockRamp(double rated_mhz) : rated_mhz_(rated_mhz) {}

  /// Notes that the GPU is put under load.
  void begin(double now_s);
  /// Whether the clock has stopped rising. Call it with each reading that is taken under load, or
  /// with nothing where the driver gives no readings.
  bool is_over(double now_s, std::optional<double> mhz);
  /// Whether `mhz` is well below the clock that the GPU was found to work at.
  [[nodiscard]] bool has_dropped_to(double mhz) const;

  /// Keeps the device busy with what `enqueue` queues, until `is_over`.
  void wait_out(Device& device, const std::function<void()>& enqueue,
                const std::function<std::optional<double>()>& read_mhz);

 private:
  bool is_over_by_time_alone(double now_s);

  double rated_mhz_;
  std::optional<double> working_mhz_;
  std::optional<double> last_awake_s_;
  double begun_s_ = 0;
  std::optional<double> highest_mhz_;  ///< The highest reading since `begin`.
  double last_rise_s_ = 0;
};

}  // namespace textune
