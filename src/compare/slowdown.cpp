#include "compare/slowdown.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "compare/change_estimates.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

/// On a steady device, the calibration kernel excuses no more than this.
constexpr double max_excused_drift = 1.25;
/// A device that wanders within a run wanders further between runs.
constexpr double drift_between_runs = 5;
constexpr std::size_t least_siblings = 3;

double repeat_change(const Repeat& base, const Repeat& candidate, bool calibrate) {
  const double change = std::log(candidate.time_ms) - std::log(base.time_ms);
  if (!calibrate || base.calibration_ms <= 0 || candidate.calibration_ms <= 0) return change;
  return change - std::log(candidate.calibration_ms) + std::log(base.calibration_ms);
}

/// Repeats are set against each other in order: a run's first process, which compiles and
/// verifies, is unlike its later ones.
ObservedChange observe_change(const Evidence& evidence, bool calibrate) {
  const std::vector<Repeat>& candidate = evidence.candidate;
  const auto [fewer, more] = std::minmax({evidence.base_runs.back().size(), candidate.size()});
  std::vector<std::vector<double>> by_repeat(more);
  std::vector<double> by_run;
  for (const std::vector<Repeat>& base : evidence.base_runs) {
    std::vector<double> changes(more);
    for (std::size_t k = 0; k < more; ++k) {
      changes[k] = repeat_change(base[k % base.size()], candidate[k % candidate.size()], calibrate);
      by_repeat[k].push_back(changes[k]);
    }
    by_run.push_back(tuner::median(changes));
  }
  ObservedChange observed{.independent_repeats = fewer,
                          .fresh_processes = evidence.fresh_processes,
                          .paired = evidence.paired,
                          .run_deviation = by_run.size() > 2 ? robust_deviation(by_run) : 0};
  for (const auto& changes : by_repeat) observed.by_repeat.push_back(tuner::median(changes));
  return observed;
}

/// The median of what is left of `sorted` without one copy of `own`.
double median_of_others(const std::vector<double>& sorted, double own) {
  const auto other = [&](std::size_t rank) { return sorted[sorted[rank] < own ? rank : rank + 1]; };
  const std::size_t count = sorted.size() - 1;
  return (other((count - 1) / 2) + other(count / 2)) / 2;
}

/// Each change less that of the problem's other variants. They were timed in turns with it, and so
/// share its conditions more closely than the calibration kernel can show.
std::vector<ObservedChange> against_siblings(std::span<const Evidence> cases,
                                             const std::vector<ObservedChange>& calibrated) {
  std::map<std::pair<const CaseSummary*, std::size_t>, std::vector<std::size_t>> families;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    families[{cases[i].problem, calibrated[i].by_repeat.size()}].push_back(i);
  }
  std::vector<ObservedChange> relative(cases.size());
  for (const auto& [family, members] : families) {
    if (members.size() <= least_siblings) continue;
    for (const std::size_t i : members) {
      relative[i] = calibrated[i];
      relative[i].run_deviation = 0;
    }
    for (std::size_t k = 0; k < family.second; ++k) {
      std::vector<double> sorted;
      for (const std::size_t i : members) sorted.push_back(calibrated[i].by_repeat[k]);
      std::ranges::sort(sorted);
      for (const std::size_t i : members) {
        relative[i].by_repeat[k] -= median_of_others(sorted, calibrated[i].by_repeat[k]);
      }
    }
  }
  return relative;
}

/// How far the calibration kernel's own change may be the device's passing state.
double device_wander(std::span<const ObservedChange> raw,
                     std::span<const ObservedChange> calibrated) {
  std::vector<double> deviations;
  for (std::size_t i = 0; i < raw.size(); ++i) {
    std::vector<double> drifts = raw[i].by_repeat;
    for (std::size_t k = 0; k < drifts.size(); ++k) drifts[k] -= calibrated[i].by_repeat[k];
    deviations.push_back(robust_deviation(drifts));
  }
  return drift_between_runs * tuner::quantile(deviations, 0.75);
}

/// Which times rose so far, and so steadily, that it counts though the calibration kernel's did
/// too.
std::vector<bool> beyond_drift(std::vector<ChangeEstimate> raw, double wander) {
  for (ChangeEstimate& estimate : raw) estimate.error = std::max(estimate.error, wander);
  return beyond_noise(raw, 1, std::log(max_excused_drift));
}

double typical_over_runs(const Evidence& evidence, double (*of_run)(const std::vector<Repeat>&)) {
  std::vector<double> values(evidence.base_runs.size());
  std::ranges::transform(evidence.base_runs, values.begin(), of_run);
  return tuner::median(values);
}

Judgement judgement_of(const Evidence& evidence, Outcome outcome, const ChangeEstimate& estimate,
                       std::string_view basis = "") {
  const double calibration_ms = typical_over_runs(evidence, typical_calibration_ms);
  return {
      outcome,
      {typical_over_runs(evidence, typical_ms),
       typical_ms(evidence.candidate),
       std::exp(estimate.change),
       {std::exp(estimate.change - estimate.margin), std::exp(estimate.change + estimate.margin)}},
      calibration_ms > 0 ? typical_calibration_ms(evidence.candidate) / calibration_ms : 0,
      basis};
}

}  // namespace

std::vector<Judgement> judge_times(std::span<const Evidence> cases) {
  std::vector<ObservedChange> seen_raw;
  std::vector<ObservedChange> seen_calibrated;
  for (const Evidence& evidence : cases) {
    seen_raw.push_back(observe_change(evidence, false));
    seen_calibrated.push_back(observe_change(evidence, true));
  }
  const auto raw = estimate_changes(seen_raw);
  const auto calibrated = estimate_changes(seen_calibrated);
  const auto relative = estimate_changes(against_siblings(cases, seen_calibrated));
  const std::vector<bool> rose = beyond_noise(calibrated, 1);
  const std::vector<bool> fell = beyond_noise(calibrated, -1);
  const std::vector<bool> stood_out = beyond_noise(relative, 1);
  const std::vector<bool> rose_with_device =
      beyond_drift(raw, device_wander(seen_raw, seen_calibrated));

  std::vector<Judgement> judgements;
  judgements.reserve(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    using enum Outcome;
    const double limit = std::log1p(cases[i].threshold);
    const double change = calibrated[i].change;
    if (change > limit && rose[i]) {
      judgements.push_back(judgement_of(cases[i], slower, calibrated[i]));
    } else if (change > limit && relative[i].change > limit && stood_out[i]) {
      judgements.push_back(
          judgement_of(cases[i], slower, relative[i], "beside its problem's other variants"));
    } else if (raw[i].change > limit && rose_with_device[i]) {
      judgements.push_back(judgement_of(cases[i], slower, raw[i], "as is the calibration kernel"));
    } else {
      const Outcome no_gain = change + calibrated[i].margin <= limit ? same : undecided;
      judgements.push_back(
          judgement_of(cases[i], change < -limit && fell[i] ? faster : no_gain, calibrated[i]));
    }
  }
  return judgements;
}

}  // namespace textune
