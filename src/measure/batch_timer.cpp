#include "measure/batch_timer.hpp"

#include <algorithm>
#include <cmath>

namespace textune {

Sample BatchTimer::sample(const TimeBatch& time_batch) {
  constexpr double wanted_steps = 100;
  // A batch that falls a little short stays as it is, so that noise doesn't keep changing it.
  constexpr double enough_steps = 80;
  // A held queue must have room for the whole batch.
  constexpr double most_launches = 128;
  while (true) {
    const Timing timing = time_batch(launches_);
    const double batch_ms = timing.time_ms * launches_;
    if (batch_ms >= enough_steps * timer_step_ms_ || launches_ >= most_launches) {
      return {timing, launches_, timer_step_ms_ / launches_};
    }
    const double steps = std::max(batch_ms / timer_step_ms_, 1.0);
    launches_ =
        static_cast<int>(std::min(std::ceil(launches_ * wanted_steps / steps), most_launches));
  }
}

Timing mean_of_timings(int count, const std::function<Timing()>& time_once) {
  Timing mean;
  for (int i = 0; i < count; ++i) {
    const Timing one = time_once();
    mean = {mean.time_ms + one.time_ms / count, mean.throttled || one.throttled, one.clock_mhz};
  }
  return mean;
}

}  // namespace textune
