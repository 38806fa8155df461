#pragma once

#include <array>
#include <span>

namespace textune::tuner {

using Interval = std::array<double, 2>;

/// Interpolates between the sorted samples. Returns 0 if there are none.
double quantile(std::span<const double> samples, double share);
double median(std::span<const double> samples);

/// A confidence interval for the median from the sign test, which assumes no distribution. With too
/// few samples for that confidence (under six, at 95%), it is their whole range.
Interval median_interval(std::span<const double> samples, double confidence = 0.95);

/// Widens `interval` about its middle until it is at least `step` wide. Samples from a timer with
/// that step can all be equal, and still tell the median no better than this.
Interval widened_to_step(double step, const Interval& interval);

/// Whether `a` and `b` are at most one step of their timer apart, which shows no difference.
bool within_one_step(double step, double a, double b);

/// Stops sampling once the median is known well enough, or a cap is reached.
struct PrecisionRule {
  int min_samples = 9;
  int max_samples = 200;
  /// The target for half the width of the median's interval, as a share of the median.
  double half_width = 0.01;
  /// Sampling stops after this much wall time, even short of `min_samples`, once there are three.
  double cap_s = 0.5;

  /// `step` is the least difference between two samples that their timer can show.
  [[nodiscard]] bool stops(std::span<const double> samples, double elapsed_s,
                           double step = 0) const;
};

/// Stops sampling a contender that can no longer win or tie.
struct RaceRule {
  double margin = 0.05;  ///< Contenders this close to the leader always run on.

  /// `leader` is the median to beat, and `step` the timer's step, in the samples' unit.
  [[nodiscard]] bool stops(std::span<const double> samples, double leader, double step = 0) const;
};

}  // namespace textune::tuner
