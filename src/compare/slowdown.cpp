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

/// Other work on the device only ever adds time, and to each kernel differently. So where enough
/// processes had the calibration kernel at its fastest, only those count.
std::vector<Repeat> undisturbed(const std::vector<Repeat>& repeats) {
  const double fastest_ms = std::ranges::min(repeats, {}, &Repeat::calibration_ms).calibration_ms;
  std::vector<Repeat> kept = repeats;
  std::erase_if(kept, [&](const Repeat& repeat) {
    return repeat.calibration_ms > disturbed_ratio * fastest_ms;
  });
  return fastest_ms > 0 && kept.size() >= enough_undisturbed ? kept : repeats;
}

Evidence undisturbed(Evidence evidence) {
  evidence.candidate = undisturbed(evidence.candidate);
  for (std::vector<Repeat>& base : evidence.base_runs) base = undisturbed(base);
  return evidence;
}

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
  ObservedChange observed{.independent_repeats = 2.0 * static_cast<double>(fewer * more) /
                                                 static_cast<double>(fewer + more),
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

/// Subtracts from each case's change the median change of its problem's other variants. They were
/// timed in turns with it, so they show its conditions better than the calibration kernel does.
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

/// How much of the calibration kernel's change may be due to a passing state of the device.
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

/// Which times rose so far and so steadily that a slower calibration kernel does not excuse it.
std::vector<bool> beyond_drift(std::vector<ChangeEstimate> raw, double wander) {
  for (ChangeEstimate& estimate : raw) estimate.error = std::max(estimate.error, wander);
  return beyond_noise(raw, 1, std::log(max_excused_drift));
}

double typical_over_runs(const Evidence& evidence, double (*of_run)(const std::vector<Repeat>&)) {
  std::vector<double> values(evidence.base_runs.size());
  std::ranges::transform(evidence.base_runs, values.begin(), of_run);
  return tuner::median(values);
}

/// A busy device can hit one variant harder than its siblings, but seldom in every process.
double change_of_fastest(const Evidence& evidence) {
  const auto fastest_ms = [](const std::vector<Repeat>& repeats) {
    return std::ranges::min(repeats, {}, &Repeat::time_ms).time_ms;
  };
  return std::log(fastest_ms(evidence.candidate) / typical_over_runs(evidence, fastest_ms));
}

/// One case's change, both in its raw times and relative to the calibration kernel's. That kernel
/// is bound by the core clock and most cases by memory, so either view may be the true one.
struct TwoViews {
  ChangeEstimate raw;
  ChangeEstimate calibrated;
  double wander = 0;  ///< As from `device_wander`.

  /// What is left of the change where the device's own has hit the case as hard as it plausibly
  /// can. A busy device slows some kernels by up to twice as much as the calibration kernel.
  [[nodiscard]] double unexplained(double direction) const {
    constexpr double plainly_wandering = 0.25;
    const double drift = direction * (raw.change - calibrated.change);
    // Work that comes and goes may also take the memory bus, which the kernel hardly feels.
    if (wander > plainly_wandering && drift > std::log(disturbed_ratio)) return 0;
    return raw.change - direction * 2 * std::max(drift, 0.0);
  }

  /// The unexplained change, with the smaller of the two views' errors. Where calibration removes
  /// scatter, the calibration kernel does track the case, so its smaller error holds.
  [[nodiscard]] ChangeEstimate agreed(double direction) const {
    ChangeEstimate both = calibrated.error < raw.error ? calibrated : raw;
    both.change = unexplained(direction);
    return both;
  }

  /// Raw times that are plainly as they were need no calibration. Others may only look good because
  /// the base was measured on a busier device.
  [[nodiscard]] bool may_hide_slowdown(double limit) const {
    if (wander <= limit) return raw.change < -limit && calibrated.change > limit;
    if (raw.margin <= limit && std::abs(raw.change) <= raw.margin) return false;
    // As far as the base's device was busier, it may have slowed the case more than the kernel.
    const double busier = std::clamp(calibrated.change - raw.change, 0.0, wander);
    return calibrated.change + calibrated.margin + busier / 2 > limit;
  }

  /// The raw times' interval, narrowed where both views lie well within it.
  [[nodiscard]] std::array<double, 2> interval() const {
    const auto [low, high] = std::minmax(raw.change, calibrated.change);
    return {std::max(raw.change - raw.margin, low - calibrated.margin),
            std::min(raw.change + raw.margin, high + calibrated.margin)};
  }
};

std::vector<bool> both_beyond_noise(std::span<const TwoViews> views, double direction) {
  std::vector<ChangeEstimate> agreed;
  agreed.reserve(views.size());
  for (const TwoViews& each : views) agreed.push_back(each.agreed(direction));
  return beyond_noise(agreed, direction);
}

/// What the tests over all of the cases found of one.
struct Findings {
  bool rose = false;
  bool fell = false;
  /// The case slowed past the threshold relative to its problem's other variants.
  bool stood_out = false;
  bool rose_with_device = false;
};

TimeJudgement judgement_of(const Evidence& evidence, const TwoViews& views, const Findings& found) {
  using enum Outcome;
  const double base_ms = typical_over_runs(evidence, typical_ms);
  const double change = views.raw.change;
  const double step = std::log1p(evidence.timer_step_ms / base_ms);
  const double low = std::min(views.interval()[0], change - step);
  const double high = std::max(views.interval()[1], change + step);
  const double calibration_ms = typical_over_runs(evidence, typical_calibration_ms);
  const auto verdict = [&](Outcome outcome, std::string_view basis = "") -> TimeJudgement {
    return {outcome,
            {base_ms,
             typical_ms(evidence.candidate),
             std::exp(change),
             {std::exp(low), std::exp(high)}},
            calibration_ms > 0 ? typical_calibration_ms(evidence.candidate) / calibration_ms : 0,
            basis};
  };

  const double limit = std::log1p(evidence.threshold);
  if (tuner::within_one_step(evidence.timer_step_ms, base_ms, base_ms * std::exp(change)))
    return high <= limit
               ? verdict(same)
               : verdict(undecided, step > limit / 2 ? "within one step of the timer" : "");
  if (high <= limit && views.may_hide_slowdown(limit))
    return verdict(undecided, "the calibration kernel is faster too");
  if (high <= limit) return verdict(views.agreed(-1).change < -limit && found.fell ? faster : same);
  if (change <= limit) return verdict(undecided);
  const bool excused = views.unexplained(1) <= limit;
  if (!excused && found.rose) return verdict(slower);
  if (!excused && found.stood_out) return verdict(slower, "beside its problem's other variants");
  if (found.rose_with_device) return verdict(slower, excused ? "as is the calibration kernel" : "");
  return verdict(undecided, excused ? "the calibration kernel is slower too" : "");
}

/// The standard error of the mean logarithm.
double scatter_of(const std::vector<Repeat>& repeats, bool calibrate) {
  ObservedChange observed{.independent_repeats = static_cast<double>(repeats.size()),
                          .fresh_processes = true};
  for (const Repeat& repeat : repeats)
    observed.by_repeat.push_back(repeat_change(repeats.front(), repeat, calibrate));
  return estimate_changes({&observed, 1})[0].error;
}

}  // namespace

std::vector<TimeJudgement> judge_times(std::span<const Evidence> cases) {
  std::vector<Evidence> quiet;
  quiet.reserve(cases.size());
  for (const Evidence& evidence : cases) quiet.push_back(undisturbed(evidence));
  const auto observe = [](std::span<const Evidence> all, bool calibrate) {
    std::vector<ObservedChange> seen;
    seen.reserve(all.size());
    for (const Evidence& evidence : all) seen.push_back(observe_change(evidence, calibrate));
    return seen;
  };
  const auto raw = estimate_changes(observe(quiet, false));
  const auto calibrated = estimate_changes(observe(quiet, true));
  // Siblings share every process's conditions, and only all processes show how the device wanders.
  const std::vector<ObservedChange> seen_raw = observe(cases, false);
  const std::vector<ObservedChange> seen_calibrated = observe(cases, true);
  const auto relative = estimate_changes(against_siblings(cases, seen_calibrated));
  const double wander = device_wander(seen_raw, seen_calibrated);
  std::vector<TwoViews> views;
  views.reserve(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) views.push_back({raw[i], calibrated[i], wander});
  const std::vector<bool> rose = both_beyond_noise(views, 1);
  const std::vector<bool> fell = both_beyond_noise(views, -1);
  const std::vector<bool> stood_out = beyond_noise(relative, 1);
  const std::vector<bool> rose_with_device = beyond_drift(raw, wander);

  std::vector<TimeJudgement> judgements;
  judgements.reserve(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const bool far_from_siblings =
        std::min(relative[i].change, change_of_fastest(cases[i])) > std::log1p(cases[i].threshold);
    judgements.push_back(
        judgement_of(quiet[i], views[i],
                     {rose[i], fell[i], stood_out[i] && far_from_siblings, rose_with_device[i]}));
  }
  return judgements;
}

bool too_noisy_to_pass(const std::vector<Repeat>& repeats) {
  // Two such errors, with the interval and a rare chance difference on top, just fit under 10%.
  constexpr double largest_error = 0.012;
  if (repeats.size() < 2) return false;
  const std::vector<Repeat> kept = undisturbed(repeats);
  return std::min(scatter_of(kept, false), scatter_of(kept, true)) > largest_error;
}

}  // namespace textune
