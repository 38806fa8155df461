#include "backends/clock_ramp.hpp"

#include <algorithm>
#include <chrono>

namespace textune {
namespace {

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

void ClockRamp::begin(double now_s) {
  begun_s_ = last_rise_s_ = now_s;
  highest_mhz_.reset();
}

bool ClockRamp::is_over(double now_s, std::optional<double> mhz) {
  constexpr double longest_ramp_s = 2;
  constexpr double steady_at_full_speed_s = 0.02;
  constexpr double steady_below_it_s = 0.25;
  constexpr double idle_share = 0.4;  // An idle clock may stay put for a while before it rises.
  if (!mhz) return is_over_by_time_alone(now_s);

  const bool at_full_speed = *mhz >= 0.98 * working_mhz_.value_or(rated_mhz_);
  if (at_full_speed && working_mhz_ && !highest_mhz_) return true;
  if (*mhz > 1.005 * highest_mhz_.value_or(0)) {
    highest_mhz_ = mhz;
    last_rise_s_ = now_s;
  }
  const double steady_s = now_s - last_rise_s_;
  const bool settled = at_full_speed
                           ? steady_s >= steady_at_full_speed_s
                           : steady_s >= steady_below_it_s && *mhz > idle_share * rated_mhz_;
  if (!settled && now_s - begun_s_ < longest_ramp_s) return false;
  working_mhz_ = mhz;
  return true;
}

bool ClockRamp::is_over_by_time_alone(double now_s) {
  constexpr double usual_ramp_s = 0.1;
  constexpr double stays_awake_s = 0.5;
  const bool still_awake = last_awake_s_ && begun_s_ - *last_awake_s_ < stays_awake_s;
  if (!still_awake && now_s - begun_s_ < usual_ramp_s) return false;
  last_awake_s_ = now_s;
  return true;
}

bool ClockRamp::has_dropped_to(double mhz) const { return mhz < 0.9 * working_mhz_.value_or(0); }

void ClockRamp::wait_out(Device& device, const std::function<void()>& enqueue,
                         const std::function<std::optional<double>()>& read_mhz) {
  // Short work is queued in bursts, since a GPU that mostly waits for the host counts as idle.
  constexpr double burst_s = 0.001;
  constexpr int longest_burst = 256;
  begin(steady_seconds());
  for (int burst = 1;;) {
    const double start_s = steady_seconds();
    for (int i = 0; i < burst; ++i) enqueue();
    device.finish();
    const double now_s = steady_seconds();
    if (is_over(now_s, read_mhz())) return;
    if (now_s - start_s < burst_s) burst = std::min(2 * burst, longest_burst);
  }
}

}  // namespace textune
