#pragma once

#include <array>
#include <span>

namespace textune::tuner {

using Interval = std::array<double, 2>;

/// Interpolates between order statistics. No samples give 0.
double quantile(std::span<const double> samples, double share);
double median(std::span<const double> samples);

/// The sign test's interval for the median, which assumes no distribution. Samples too few for
/// that confidence (under six, at 95%) give their whole range.
Interval median_interval(std::span<const double> samples, double confidence = 0.95);

/// `interval`, widened about its middle to `step` where it is narrower. Samples from a timer with
/// that step can all be equal, and still tell the median no better than this.
Interval no_finer_than(double step, const Interval& interval);

/// Whether `a` and `b` are at most one step of their timer apart, which shows no difference.
bool within_one_step(double step, double a, double b);

/// Stops sampling once the median is known well enough, or a cap is reached.
struct PrecisionRule {
  int min_samples = 9;
  int max_samples = 200;
  double half_width = 0.01;  ///< Of the interval, as a share of the median.
  double cap_s = 0.5;        ///< Wall time. It overrides `min_samples`, down to three.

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
