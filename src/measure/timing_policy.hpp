#pragma once

#include <limits>
#include <optional>

namespace textune {

/// When to stop sampling a group of variants. Its members are launched in turn, round after round.
struct TimingPolicy {
  int min_samples = 7;
  int max_samples = 100;
  /// Sampling stops once each member's confidence interval is within this share of its median.
  double precision = 0.02;
  /// The most wall time to spend on each member. It overrides `min_samples`, down to three samples.
  double cap_s = 0.25;
  /// If this is set, a member whose objective can't get below it ends early, as `dropped`. The
  /// objective is `setup_ms + reuse * time_ms` where the problem has `reuse`, else `time_ms`.
  std::optional<double> objective_to_beat_ms;
  /// Whether to time the calibration kernel in every round, for the cases' `calibration_ms`.
  bool calibrate = false;
  /// Turn this off only for variants that were verified before, in another process.
  bool verify = true;
};

/// Takes `count` samples of each member, however long that is.
inline TimingPolicy exact_samples(int count) {
  return {.min_samples = count, .max_samples = count, .cap_s = std::numeric_limits<double>::max()};
}

}  // namespace textune
