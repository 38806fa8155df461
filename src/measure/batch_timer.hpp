#pragma once

#include <functional>

#include "setup/device.hpp"

namespace textune {

/// The mean time of a batch of launches.
struct Sample {
  Timing timing;
  int launches = 1;
  double step_ms = 0;  ///< The timer's step over `launches`.
};

/// Times work that is short against the timer's step in batches, which it lengthens until they
/// take about a hundred steps. Longer work is timed once for each sample, at no extra cost.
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

/// The mean of timings that are taken one by one, for work that something untimed must precede.
/// Each starts at another point between two ticks of the timer, so their errors cancel.
Timing mean_of_timings(int count, const std::function<Timing()>& time_once);

}  // namespace textune
