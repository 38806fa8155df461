#pragma once

#include <span>
#include <vector>

// Every change, deviation and error here is the natural logarithm of a ratio of times.
namespace textune {

/// One case's change, as each of its repeats saw it.
struct ObservedChange {
  std::vector<double> by_repeat;   ///< Empty where the case can't be seen in this way.
  double independent_repeats = 0;  ///< As many on each side would tell as much.
  bool fresh_processes = false;
  bool paired = false;
  double run_deviation = 0;  ///< Between the runs of a history's window.
};

struct ChangeEstimate {
  double change = 0;
  double error = 0;    ///< The standard error.
  double degrees = 0;  ///< Of freedom; 0 where there was nothing to estimate from.
  double margin = 0;   ///< Half of the 95% interval.
};

/// A few repeats say little about a case's noise, so each estimate leans on all the cases'.
std::vector<ChangeEstimate> estimate_changes(std::span<const ObservedChange> cases);

/// Which changes, times `direction`, exceed `allowance` by more than noise explains. Where none
/// truly does, the chance that any is picked is about 1%, however many there are.
std::vector<bool> beyond_noise(std::span<const ChangeEstimate> estimates, double direction,
                               double allowance = 0);

/// The median absolute deviation, scaled to estimate a normal distribution's sigma from few values.
double robust_deviation(std::vector<double> values);

}  // namespace textune
