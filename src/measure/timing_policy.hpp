#pragma once

#include <limits>
#include <optional>

namespace textune {

/// When to stop sampling the members of a group, which are launched in turn, round after round.
struct TimingPolicy {
  int min_samples = 7;
  int max_samples = 100;
  /// Stop once every member's interval reaches no further from its median than this share.
  double precision = 0.02;
  /// Wall time for each member. It overrides `min_samples`, down to three.
  double cap_s = 0.25;
  /// Racing: a member whose objective can't get below this ends as `dropped`. The objective is
  /// `setup_ms + reuse * time_ms` where the problem has `reuse`, else `time_ms`.
  std::optional<double> objective_to_beat_ms;
  /// Time the calibration kernel in every round, into `calibration_ms`.
  bool calibrate = false;
  /// False only for variants that were verified before, in another process.
  bool verify = true;
};

/// Takes `count` samples of each member, however long that is.
inline TimingPolicy exact_samples(int count) {
  return {.min_samples = count, .max_samples = count, .cap_s = std::numeric_limits<double>::max()};
}

}  // namespace textune
