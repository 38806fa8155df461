#include "compare/change_estimates.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>

#include "tuner/statistics.hpp"

namespace textune {
namespace {

constexpr double false_alarm_risk = 0.01;
/// No error is taken to be less than these, however well the repeats agree. The floor is higher for
/// samples from one process, which can't show how processes differ.
constexpr double least_error = 0.005;
constexpr double least_error_of_one_process = 0.02;
/// Separate runs differ by more than the repeats within one suggest. The factor was measured on a
/// shared CPU.
constexpr double widening_between_runs = 1.25;
/// Cases that spread more than this may really have changed.
constexpr double most_error_from_spread = 0.06;
/// The noise of the whole suite is pooled with a case's own. It counts for this many degrees of
/// freedom for each case in the suite, within the limits below.
constexpr double borrowed_degrees_each = 2;
constexpr double most_borrowed_degrees = 20;
constexpr double least_borrowed_degrees = 6;
/// A repeat further than this many deviations from the median counts as if it lay there.
constexpr double stray_deviations = 2;

using Student = boost::math::students_t_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance_of(const std::vector<double>& values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return values.size() > 1 ? squares / static_cast<double>(values.size() - 1) : 0;
}

/// The deviation between repeats in a typical case.
double shared_deviation(std::span<const ObservedChange> cases) {
  std::vector<double> variances;
  for (const ObservedChange& each : cases) {
    if (each.by_repeat.size() > 1) variances.push_back(variance_of(each.by_repeat));
  }
  // Variances of a few repeats are skewed: their mean lies near this quantile, which, unlike the
  // mean, one wild case doesn't move.
  return std::sqrt(tuner::quantile(variances, 0.63));
}

/// The deviation between a history's runs in a typical case.
double shared_run_deviation(std::span<const ObservedChange> cases) {
  std::vector<double> deviations;
  for (const ObservedChange& each : cases) {
    if (each.run_deviation > 0) deviations.push_back(each.run_deviation);
  }
  return tuner::median(deviations);
}

std::vector<double> winsorised(std::vector<double> values, double deviation) {
  const double centre = tuner::median(values);
  const double reach = stray_deviations * std::max(deviation, robust_deviation(values));
  for (double& value : values) value = std::clamp(value, centre - reach, centre + reach);
  return values;
}

/// How much the cases' changes scatter. The lower quartile of their distances stays small even
/// where half of the cases have moved together.
double spread_between_cases(std::span<const ObservedChange> cases) {
  constexpr std::size_t neighbours = 8;
  constexpr double normal_quartile_distance = 0.4506;
  std::vector<double> changes;
  for (const ObservedChange& each : cases) {
    if (!each.by_repeat.empty() && !each.fresh_processes)
      changes.push_back(mean_of(each.by_repeat));
  }
  if (changes.size() < neighbours) return 0;
  std::vector<double> distances;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    for (std::size_t j = i + 1; j < std::min(i + neighbours, changes.size()); ++j) {
      distances.push_back(std::abs(changes[i] - changes[j]));
    }
  }
  return tuner::quantile(distances, 0.25) / normal_quartile_distance;
}

}  // namespace

double robust_deviation(std::vector<double> values) {
  const double centre = tuner::median(values);
  for (double& value : values) value = std::abs(value - centre);
  const auto count = static_cast<double>(values.size());
  return 1.4826 * count / (count - 0.8) * tuner::median(values);
}

std::vector<ChangeEstimate> estimate_changes(std::span<const ObservedChange> cases) {
  const double shared = shared_deviation(cases);
  const double between_runs = shared_run_deviation(cases);
  const double borrowed = std::clamp(borrowed_degrees_each * static_cast<double>(cases.size()),
                                     least_borrowed_degrees, most_borrowed_degrees);
  const double error_of_one_process =
      std::clamp(spread_between_cases(cases), least_error_of_one_process, most_error_from_spread);
  std::map<double, double> t_by_degrees;
  std::vector<ChangeEstimate> estimates(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].by_repeat.empty()) continue;
    const std::vector<double> changes = winsorised(cases[i].by_repeat, shared);
    const double repeats = cases[i].independent_repeats;
    const double degrees = borrowed + repeats - 1;
    const double own = variance_of(changes);
    const double blend = (borrowed * shared * shared + (repeats - 1) * own) / degrees;
    // Cases differ in their noise, so one that is plainly noisier than the rest is taken as such.
    const double variance = std::max(blend, own / 2);
    const double widening = cases[i].paired ? 1 : widening_between_runs;
    // A few runs say little about their spread, and one stray run inflates a case's own figure.
    const double wander =
        cases[i].run_deviation > 0 ? std::max(between_runs, cases[i].run_deviation / 2) : 0;
    const double error = std::max({widening * std::sqrt(variance / repeats), wander,
                                   cases[i].fresh_processes ? least_error : error_of_one_process});
    double& t = t_by_degrees[degrees];
    if (t == 0) t = quantile(Student(degrees), 0.975);
    estimates[i] = {mean_of(changes), error, degrees, t * error};
  }
  return estimates;
}

std::vector<bool> beyond_noise(std::span<const ChangeEstimate> estimates, double direction,
                               double allowance) {
  std::vector<double> chances(estimates.size());
  std::ranges::transform(estimates, chances.begin(), [&](const ChangeEstimate& estimate) {
    const double excess = direction * estimate.change - allowance;
    if (estimate.degrees == 0 || excess <= 0) return 1.0;
    return cdf(Student(estimate.degrees), -excess / estimate.error);
  });
  // Benjamini and Hochberg's rule: one case must stand out from all the others' noise, but many
  // together need less.
  std::vector<double> sorted = chances;
  std::ranges::sort(sorted);
  const double step = false_alarm_risk / static_cast<double>(sorted.size());
  while (!sorted.empty() && sorted.back() > step * static_cast<double>(sorted.size())) {
    sorted.pop_back();
  }
  std::vector<bool> beyond(chances.size());
  for (std::size_t i = 0; i < chances.size(); ++i) {
    beyond[i] = !sorted.empty() && chances[i] <= sorted.back();
  }
  return beyond;
}

}  // namespace textune
