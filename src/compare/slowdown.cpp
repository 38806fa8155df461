#include "compare/slowdown.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>

#include "tuner/statistics.hpp"

// Every change, deviation and error here is the natural logarithm of a ratio of times.
namespace textune {
namespace {

/// Of one alarm or more, in a comparison where nothing has changed.
constexpr double false_alarm_risk = 0.01;
/// The calibration kernel excuses no more than this, or a slower device would never show.
constexpr double max_excused_drift = 1.25;
/// However well the repeats agree. One process can't show how processes differ at all.
constexpr double least_error = 0.005;
constexpr double least_error_of_one_process = 0.02;
/// Cases that spread more than this may really have changed.
constexpr double most_error_from_spread = 0.06;
/// A few repeats say little about a case's noise. The suite's counts as this many more.
constexpr double borrowed_degrees = 8;

using Student = boost::math::students_t_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

struct Change {
  double estimate = 0;
  double deviation = 0;      ///< Between repeats.
  double run_deviation = 0;  ///< Between the base's runs, where there are enough.
  std::size_t repeats = 0;
  double error = 0;

  [[nodiscard]] double degrees() const {
    return borrowed_degrees + static_cast<double>(repeats) - 1;
  }
};

/// The median absolute deviation, scaled to estimate a normal distribution's sigma from few values.
double robust_deviation(std::vector<double> values) {
  const double centre = tuner::median(values);
  for (double& value : values) value = std::abs(value - centre);
  const auto count = static_cast<double>(values.size());
  return 1.4826 * count / (count - 0.8) * tuner::median(values);
}

double repeat_change(const Repeat& base, const Repeat& candidate) {
  const bool calibrated = base.calibration_ms > 0 && candidate.calibration_ms > 0;
  const double drift =
      calibrated ? excused_drift(candidate.calibration_ms / base.calibration_ms) : 1;
  return std::log(candidate.time_ms) - std::log(base.time_ms) - std::log(drift);
}

/// Repeats are set against each other in order: a run's first process, which compiles and
/// verifies, is unlike its later ones.
std::vector<double> repeat_changes(const std::vector<Repeat>& base,
                                   const std::vector<Repeat>& candidate) {
  std::vector<double> changes(std::max(base.size(), candidate.size()));
  for (std::size_t k = 0; k < changes.size(); ++k) {
    changes[k] = repeat_change(base[k % base.size()], candidate[k % candidate.size()]);
  }
  return changes;
}

Change change_of(const Evidence& evidence) {
  std::vector<double> estimates;
  std::vector<double> deviations;
  for (const std::vector<Repeat>& base : evidence.base_runs) {
    const std::vector<double> changes = repeat_changes(base, evidence.candidate);
    estimates.push_back(tuner::median(changes));
    deviations.push_back(robust_deviation(changes));
  }
  return {.estimate = tuner::median(estimates),
          .deviation = tuner::median(deviations),
          .run_deviation = estimates.size() > 2 ? robust_deviation(estimates) : 0,
          .repeats = std::min(evidence.base_runs.back().size(), evidence.candidate.size())};
}

/// How much the cases' changes scatter. The lower quartile of their distances stays small even
/// where half of the cases have moved together.
double spread_between_cases(const std::vector<Change>& changes) {
  constexpr std::size_t neighbours = 8;
  constexpr double normal_quartile_distance = 0.4506;
  if (changes.size() < neighbours) return 0;
  std::vector<double> distances;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    for (std::size_t j = i + 1; j < std::min(i + neighbours, changes.size()); ++j) {
      distances.push_back(std::abs(changes[i].estimate - changes[j].estimate));
    }
  }
  return tuner::quantile(distances, 0.25) / normal_quartile_distance;
}

void estimate_errors(std::span<const Evidence> cases, std::vector<Change>& changes) {
  std::vector<double> deviations(changes.size());
  std::ranges::transform(changes, deviations.begin(), &Change::deviation);
  // Estimates from three repeats are skewed: their upper third is where sigma lies.
  const double shared = tuner::quantile(deviations, 0.65);
  const double spread = std::min(spread_between_cases(changes), most_error_from_spread);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    Change& change = changes[i];
    const auto repeats = static_cast<double>(change.repeats);
    const double variance =
        (borrowed_degrees * shared * shared + (repeats - 1) * change.deviation * change.deviation) /
        change.degrees();
    constexpr double median_over_mean_variance = 1.4;
    const double least =
        cases[i].fresh_processes ? least_error : std::max(least_error_of_one_process, spread);
    change.error = std::max(
        {std::sqrt(median_over_mean_variance * variance / repeats), change.run_deviation, least});
  }
}

/// Benjamini and Hochberg's rule, on the chances that noise alone gave each change. One case must
/// stand out from all the others' noise, but many together need less.
double significant_chance(std::vector<double> chances) {
  std::ranges::sort(chances);
  const double step = false_alarm_risk / static_cast<double>(chances.size());
  for (std::size_t rank = chances.size(); rank > 0; --rank) {
    if (chances[rank - 1] <= step * static_cast<double>(rank)) return chances[rank - 1];
  }
  return -1;
}

std::vector<bool> beyond_noise(const std::vector<Change>& changes, double direction) {
  std::vector<double> chances(changes.size());
  std::ranges::transform(changes, chances.begin(), [&](const Change& change) {
    return cdf(Student(change.degrees()), -direction * change.estimate / change.error);
  });
  const double limit = significant_chance(chances);
  std::vector<bool> beyond(changes.size());
  for (std::size_t i = 0; i < chances.size(); ++i) beyond[i] = chances[i] <= limit;
  return beyond;
}

double typical_over_runs(const Evidence& evidence, double (*of_run)(const std::vector<Repeat>&)) {
  std::vector<double> values(evidence.base_runs.size());
  std::ranges::transform(evidence.base_runs, values.begin(), of_run);
  return tuner::median(values);
}

}  // namespace

double excused_drift(double calibration_ratio) {
  return std::clamp(calibration_ratio, 1 / max_excused_drift, max_excused_drift);
}

std::vector<Judgement> judge_times(std::span<const Evidence> cases) {
  std::vector<Change> changes(cases.size());
  std::ranges::transform(cases, changes.begin(), change_of);
  estimate_errors(cases, changes);
  const std::vector<bool> rose = beyond_noise(changes, 1);
  const std::vector<bool> fell = beyond_noise(changes, -1);

  std::map<std::size_t, double> t_by_repeats;
  std::vector<Judgement> judgements(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Change& change = changes[i];
    double& t = t_by_repeats[change.repeats];
    if (t == 0) t = quantile(Student(change.degrees()), 0.975);
    const double margin = t * change.error;
    const double limit = std::log1p(cases[i].threshold);
    Judgement& judgement = judgements[i];
    if (change.estimate + margin <= limit) judgement.outcome = Outcome::same;
    if (change.estimate > limit && rose[i]) judgement.outcome = Outcome::slower;
    if (change.estimate < -limit && fell[i]) judgement.outcome = Outcome::faster;
    judgement.times = {typical_over_runs(cases[i], typical_ms),
                       typical_ms(cases[i].candidate),
                       std::exp(change.estimate),
                       {std::exp(change.estimate - margin), std::exp(change.estimate + margin)}};
    if (const double before = typical_over_runs(cases[i], typical_calibration_ms); before > 0) {
      judgement.calibration_ratio = typical_calibration_ms(cases[i].candidate) / before;
    }
  }
  return judgements;
}

}  // namespace textune
