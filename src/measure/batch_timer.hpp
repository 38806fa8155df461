#pragma once

#include <functional>

#include "setup/device.hpp"

namespace textune {

/// The mean time of a batch of launches.
struct Sample {
  Timing timing;
  int launches = 1;
  double step_ms = 0;  ///< The timer's step divided by `launches`, which is the mean's resolution.
};

/// Times short work in batches of launches, which it lengthens until a batch takes about a hundred
/// steps of the device's timer. Longer work is launched just once for each sample.
class BatchTimer {
 public:
  /// Gives the mean time of that many launches.
  using TimeBatch = std::function<Timing(int launches)>;

  explicit BatchTimer(const Device& device) : timer_step_ms_(device.timer_step_ms()) {}
  Sample sample(const TimeBatch& time_batch);

 private:
  double timer_step_ms_;
  int launches_ = 1;
};

/// The mean of timings that are taken one by one, for work that needs something untimed before each
/// launch. Each timing starts at another point between two ticks of the timer, so their errors
/// cancel.
Timing mean_of_timings(int count, const std::function<Timing()>& time_once);

}  // namespace textune
