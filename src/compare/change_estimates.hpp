#pragma once

#include <span>
#include <vector>

// Every change, deviation and error here is the natural logarithm of a ratio of times.
namespace textune {

/// How one case's time changed from the base run to the new one, as each of its repeats saw it.
struct ObservedChange {
  /// The change in each repeat. It is empty where the case has nothing to be compared with.
  std::vector<double> by_repeat;
  /// The effective number of repeats, which is the harmonic mean of the two sides' counts.
  double independent_repeats = 0;
  bool fresh_processes = false;
  bool paired = false;
  /// This is how much the case varies between the base runs of a history.
  double run_deviation = 0;
};

struct ChangeEstimate {
  double change = 0;
  double error = 0;    ///< This is the standard error of `change`.
  double degrees = 0;  ///< The degrees of freedom are 0 where there was nothing to estimate from.
  double margin = 0;   ///< The margin is half the width of the 95% interval.
};

/// A few repeats say little about a case's noise, so each estimate also draws on the other cases.
std::vector<ChangeEstimate> estimate_changes(std::span<const ObservedChange> cases);

/// Which changes, times `direction`, exceed `allowance` by more than noise explains. Where none
/// truly does, the chance that any is picked is about 1%, however many there are.
std::vector<bool> beyond_noise(std::span<const ChangeEstimate> estimates, double direction,
                               double allowance = 0);

/// The median absolute deviation, scaled to estimate a normal distribution's sigma from few values.
double robust_deviation(std::vector<double> values);

}  // namespace textune
