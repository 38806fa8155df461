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

/// Stops sampling once the median is known well enough, or a cap is reached.
struct PrecisionRule {
  int min_samples = 9;
  int max_samples = 200;
  double half_width = 0.01;  ///< Of the interval, as a share of the median.
  double cap_s = 0.5;        ///< Wall time. It overrides `min_samples`, down to three.

  [[nodiscard]] bool stops(std::span<const double> samples, double elapsed_s) const;
};

/// Stops sampling a contender that can no longer win or tie.
struct RaceRule {
  double margin = 0.05;  ///< Contenders this close to the leader always run on.

  /// `leader` is the median to beat, in the samples' unit.
  [[nodiscard]] bool stops(std::span<const double> samples, double leader) const;
};

}  // namespace textune::tuner
