#pragma once

#include <functional>
#include <optional>

#include "setup/device.hpp"

namespace textune {

/// An idle GPU lowers its clock, and takes a while under load to raise it again. This says when
/// that is over. It learns the working clock, which boost, a power cap or a lock may put on either
/// side of the rated one.
class ClockRamp {
 public:
  explicit ClockRamp(double rated_mhz) : rated_mhz_(rated_mhz) {}

  /// Notes that the GPU is put under load.
  void begin(double now_s);
  /// Given each reading of the clock under that load, or nothing where the driver gives none.
  bool is_over(double now_s, std::optional<double> mhz);
  /// Whether the clock has fallen well below the working one.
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
  std::optional<double> highest_mhz_;  ///< Since `begin`.
  double last_rise_s_ = 0;
};

}  // namespace textune
