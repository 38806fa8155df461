#include "compare/slowdown.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>

#include "tuner/statistics.hpp"

// Every change and deviation here is the natural logarithm of a ratio of times.
namespace textune {
namespace {

constexpr double false_alarm_risk = 0.01;
constexpr double max_excused_drift = 1.25;
constexpr double least_error = 0.005;
constexpr double least_error_of_one_process = 0.02;
constexpr double most_error_from_spread = 0.06;
constexpr double pooled_degrees = 8;
constexpr double mad_to_deviation = 1.4826;

struct Change {
  double estimate = 0;
  double variance = 0;
  double repeats = 0;
  double run_deviation = 0;
  double calibration_ratio = 0;
  double error = 0;
  double degrees = 0;
};

double robust_deviation(std::vector<double> values) {
  const double centre = tuner::median(values);
  for (double& value : values) value = std::abs(value - centre);
  return mad_to_deviation * tuner::median(values);
}

double repeat_change(const Repeat& base, const Repeat& candidate) {
  const bool calibrated = base.calibration_ms > 0 && candidate.calibration_ms > 0;
  const double drift =
      calibrated ? excused_drift(candidate.calibration_ms / base.calibration_ms) : 1;
  return std::log(candidate.time_ms / base.time_ms / drift);
}

Change change_of(const Evidence& evidence) {
  std::vector<double> changes;
  for (std::size_t k = 0; k < evidence.candidate.size(); ++k) {
    std::vector<double> against;
    for (const auto& run : evidence.base_runs)
      against.push_back(repeat_change(run[k % run.size()], evidence.candidate[k]));
    changes.push_back(tuner::median(against));
  }
  Change change{.estimate = tuner::median(changes), .repeats = static_cast<double>(changes.size())};
  change.variance = std::pow(robust_deviation(changes), 2);
  return change;
}

}  // namespace

double excused_drift(double calibration_ratio) {
  return std::clamp(calibration_ratio, 1 / max_excused_drift, max_excused_drift);
}

std::vector<Judgement> judge_times(std::span<const Evidence> cases) {
  std::vector<Judgement> judgements;
  for (const Evidence& evidence : cases) {
    const Change change = change_of(evidence);
    const double error = 2 * std::sqrt(change.variance / change.repeats) + least_error;
    const double limit = std::log1p(evidence.threshold);
    Outcome outcome = change.estimate + error < limit ? Outcome::same : Outcome::undecided;
    if (std::abs(change.estimate) > std::max(limit, 2 * error))
      outcome = change.estimate > 0 ? Outcome::slower : Outcome::faster;
    judgements.push_back(
        {outcome,
         {typical_ms(evidence.base_runs.back()),
          typical_ms(evidence.candidate),
          std::exp(change.estimate),
          {std::exp(change.estimate - error), std::exp(change.estimate + error)}}});
  }
  return judgements;
}

}  // namespace textune
