#include "compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "compare/circumstances.hpp"
#include "compare/slowdown.hpp"
#include "model/error.hpp"
#include "results/run_index.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

/// Beyond this, a change in the calibration kernel's time is worth a note.
constexpr double notable_drift = 1.10;

/// Such a case is a fault of the new code, whatever the base has.
bool is_defect(Status status) { return status == Status::wrong || status == Status::crashed; }

std::string status_with_reason(const CaseSummary& summary) {
  return fmt::format("{}{}{}", name_of(summary.status), summary.reason.empty() ? "" : ": ",
                     summary.reason);
}

/// Pairs the candidate's cases with their past, and gathers the evidence on each pair.
class CasePairing {
 public:
  CasePairing(std::span<const RunSummary> past, const RunSummary& candidate,
              const GateOptions& options)
      : runs_(past),
        base_(past.back()),
        candidate_(candidate),
        options_(options),
        aliases_(match_devices(base_, candidate, options.allow_different_devices)),
        found_(candidate, aliases_),
        comparison_{.notes = changed_circumstances(base_, candidate, aliases_),
                    .threshold = options.thresholds.fallback,
                    .strict = options.strict} {
    for (const RunSummary& run : past) past_.emplace_back(run);
  }

  Comparison compare() && {
    for (const CaseSummary& before : base_.cases) follow(before);
    for (const CaseSummary& after : candidate_.cases) {
      if (!settled_.contains(&after)) judge_unpaired(after);
    }
    judge();
    return std::move(comparison_);
  }

 private:
  struct Ancestor {
    const CaseSummary* summary;
    std::size_t run;
  };

  void follow(const CaseSummary& before) {
    const std::string& model = past_.back().model(before);
    const CaseSummary* after = found_.same_case(model, before);
    const CaseSummary* successor = before.winner ? found_.winner(model, before) : nullptr;
    if (successor != nullptr && successor->id != before.id &&
        options_.selects(before.id, before.problem_id)) {
      comparison_.winner_changes.push_back(winner_change(before, *successor, after));
    }
    // A search need not try the same variants twice, so only its winners must be there.
    const CaseSummary* sibling = found_.same_problem(model, before);
    if (sibling != nullptr ? sibling->searched : before.searched) {
      follow_searched(before, after, successor);
    } else if (after != nullptr) {
      if (before.status == Status::ok) pair({&before, runs_.size() - 1}, *after, false);
    } else if (before.status == Status::ok || (candidate_.command != "rerun" && !before.searched)) {
      add(before, Outcome::missing, "is not in " + candidate_.origin);
    }
  }

  void follow_searched(const CaseSummary& before, const CaseSummary* after,
                       const CaseSummary* successor) {
    if (before.status != Status::ok) return;
    if (after != nullptr && after->status != Status::ok && after->status != Status::dropped &&
        after->status != Status::unsupported) {
      const std::string what = "was ok, now " + status_with_reason(*after);
      // People run the base's winner, so it matters even where another has taken its place.
      if (before.winner) {
        settled_.insert(after);
        add(*after, Outcome::broken, what);
      } else if (is_losing(*after) && options_.selects(after->id, after->problem_id)) {
        comparison_.notes.push_back(fmt::format("The losing candidate {} {}.", after->id, what));
      }
    }
    if (successor != nullptr) {
      pair({&before, runs_.size() - 1}, *successor, true);
    } else if (before.winner) {
      add(before, Outcome::missing, "its problem has no winner in " + candidate_.origin);
    }
  }

  [[nodiscard]] bool is_losing(const CaseSummary& after) const {
    return after.searched && !after.winner && found_.winner(found_.model(after), after) != nullptr;
  }

  /// Judges a case that was not `ok` in the latest run, or not there.
  void judge_unpaired(const CaseSummary& after) {
    if (is_losing(after)) return;
    const bool winners = after.searched && after.winner;
    const std::vector<Ancestor> earlier = after.searched && !winners
                                              ? std::vector<Ancestor>()
                                              : ancestors(after, winners, runs_.size());
    // A case that has long had another status, such as `unsupported`, is not broken anew each time.
    if (!earlier.empty() &&
        (after.status == Status::ok || runs_.size() - earlier[0].run <= options_.window)) {
      pair(earlier[0], after, winners);
    } else if (is_defect(after.status)) {
      add(after, Outcome::broken, "is " + status_with_reason(after));
    } else if (after.status == Status::ok && (!after.searched || after.winner)) {
      add(after, Outcome::added, "");
    }
  }

  /// The case's last `ok` runs before the run `end`, the latest first. Once a whole window of runs
  /// has lacked it, it counts as deleted.
  [[nodiscard]] std::vector<Ancestor> ancestors(const CaseSummary& after, bool winners,
                                                std::size_t end) const {
    const std::string& model = found_.model(after);
    std::vector<Ancestor> found;
    std::size_t absences = 0;
    for (std::size_t run = end;
         run-- > 0 && absences < options_.window && found.size() < options_.window;) {
      const CaseSummary* old =
          winners ? past_[run].winner(model, after) : past_[run].same_case(model, after);
      absences = old == nullptr ? absences + 1 : 0;
      if (old != nullptr && old->status == Status::ok && !old->repeats.empty())
        found.push_back({old, run});
    }
    return found;
  }

  [[nodiscard]] WinnerChange winner_change(const CaseSummary& before, const CaseSummary& successor,
                                           const CaseSummary* after) const {
    const CaseSummary* rival = past_.back().same_case(found_.model(successor), successor);
    return {successor.device, before.problem_id, before.id, successor.id,
            (after != nullptr && after->tied) || (rival != nullptr && rival->tied)};
  }

  void pair(const Ancestor& latest, const CaseSummary& after, bool winners) {
    const CaseSummary& before = *latest.summary;
    settled_.insert(&after);
    if (!options_.selects(after.id, after.problem_id)) return;
    if (after.status != Status::ok)
      return add(after, Outcome::broken, "was ok, now " + status_with_reason(after));
    if (before.repeats.empty() || after.repeats.empty()) {
      return add(after, Outcome::undecided, "has no samples to compare");
    }
    std::string detail = before.id == after.id ? "" : "against " + before.id;
    if (latest.run + 1 < runs_.size()) detail = "last ok at commit " + runs_[latest.run].commit;
    add(after, Outcome::undecided, std::move(detail));
    if (comparison_.cases.back().outcome == Outcome::ignored) return;

    // Another winner may trade kernel time for set-up, so then both count.
    const auto repeats = [&](const CaseSummary& side) {
      std::vector<Repeat> adjusted = side.repeats;
      for (Repeat& repeat : adjusted) {
        if (before.id != after.id) repeat.time_ms += side.setup_per_launch_ms;
        if (!aliases_.empty()) repeat.calibration_ms = 0;
      }
      return adjusted;
    };
    Evidence evidence{.candidate = repeats(after),
                      .fresh_processes = before.fresh_processes && after.fresh_processes,
                      .paired = candidate_.paired,
                      .threshold = comparison_.cases.back().threshold,
                      .timer_step_ms = std::max(before.timer_step_ms, after.timer_step_ms),
                      .problem = found_.same_problem(found_.model(after), after)};
    for (const Ancestor& old : ancestors(after, winners, latest.run)) {
      if (evidence.base_runs.size() + 1 < options_.window)
        evidence.base_runs.push_back(repeats(*old.summary));
    }
    evidence.base_runs.push_back(repeats(before));
    evidence_.push_back(std::move(evidence));
    judged_.emplace_back(comparison_.cases.size() - 1, &after);
  }

  void add(const CaseSummary& summary, Outcome outcome, std::string detail) {
    if (!options_.selects(summary.id, summary.problem_id)) return;
    const std::optional<double> threshold = options_.thresholds.of(summary.id, summary.problem_id);
    comparison_.cases.push_back({.device = summary.device,
                                 .id = summary.id,
                                 .problem_id = summary.problem_id,
                                 .outcome = threshold ? outcome : Outcome::ignored,
                                 .threshold = threshold.value_or(0),
                                 .detail = std::move(detail)});
  }

  void judge() {
    const std::vector<TimeJudgement> judgements = judge_times(evidence_);
    std::vector<double> drifts;
    for (std::size_t i = 0; i < judgements.size(); ++i) {
      const auto& [position, after] = judged_[i];
      CaseVerdict& verdict = comparison_.cases[position];
      verdict.outcome = judgements[i].outcome;
      verdict.times = judgements[i].times;
      if (verdict.detail.empty()) verdict.detail = judgements[i].basis;
      if (!after->output_difference.empty()) {
        verdict.detail = "its output is not the base's: " + after->output_difference;
        if (!options_.allow_different_outputs && verdict.outcome != Outcome::slower)
          verdict.outcome = Outcome::broken;
      }
      if (judgements[i].calibration_ratio > 0) drifts.push_back(judgements[i].calibration_ratio);
    }
    const double drift = drifts.empty() ? 1 : tuner::median(drifts);
    if (drift < notable_drift && drift > 1 / notable_drift) return;
    comparison_.notes.push_back(fmt::format(
        "The calibration kernel took {:.2f} times as long as in the base, so the device itself has "
        "changed or was busy. On a shared device, use textune paired.",
        drift));
  }

  std::span<const RunSummary> runs_;
  const RunSummary& base_;
  const RunSummary& candidate_;
  const GateOptions& options_;
  std::map<std::string, std::string> aliases_;
  RunIndex found_;
  std::vector<RunIndex> past_;
  Comparison comparison_;
  std::unordered_set<const CaseSummary*> settled_;  ///< The candidate's cases that have a verdict.
  std::vector<Evidence> evidence_;
  /// For each piece of evidence, its verdict's position and its case.
  std::vector<std::pair<std::size_t, const CaseSummary*>> judged_;
};

}  // namespace

bool GateOptions::selects(const std::string& id, const std::string& problem_id) const {
  return only.empty() || std::ranges::any_of(only, [&](const std::string& pattern) {
           return matches_case(pattern, id, problem_id);
         });
}

bool Comparison::fails(const CaseVerdict& verdict) const {
  using enum Outcome;
  return verdict.outcome == slower || verdict.outcome == broken || verdict.outcome == missing ||
         (strict && verdict.outcome == undecided);
}

bool Comparison::compared_any() const {
  return std::ranges::any_of(cases, [&](const CaseVerdict& each) {
    using enum Outcome;
    return is_of_code ? each.outcome == same || each.outcome == changed || each.outcome == broken
                      : each.times.has_value();
  });
}

bool Comparison::passed() const {
  return compared_any() &&
         std::ranges::none_of(cases, [&](const CaseVerdict& verdict) { return fails(verdict); });
}

bool Comparison::inconclusive() const {
  return !passed() && compared_any() &&
         std::ranges::none_of(cases, [&](const CaseVerdict& verdict) {
           return fails(verdict) && verdict.outcome != Outcome::undecided;
         });
}

void refuse_idle_pattern(const std::string& pattern) {
  throw InputError(fmt::format(
      "--case {} matches no case of either run; a pattern matches a whole id, so try {}",
      json_quoted(pattern), json_quoted("*" + pattern + "*")));
}

Comparison compare_runs(std::span<const RunSummary> past, const RunSummary& candidate,
                        const GateOptions& options) {
  Comparison comparison = CasePairing(past, candidate, options).compare();
  const auto matches_any = [&](const std::string& pattern, const auto& cases) {
    return std::ranges::any_of(
        cases, [&](const auto& each) { return matches_case(pattern, each.id, each.problem_id); });
  };
  for (const std::string& pattern : options.only) {
    if (matches_any(pattern, candidate.cases) || matches_any(pattern, past.back().cases)) continue;
    refuse_idle_pattern(pattern);
  }
  for (const ThresholdRule& rule : options.thresholds.rules) {
    if (options.only.empty() && !matches_any(rule.pattern, comparison.cases)) {
      comparison.notes.push_back(
          fmt::format("The threshold for {} matches no case.", json_quoted(rule.pattern)));
    }
  }
  if (std::ranges::count(comparison.cases, Outcome::missing, &CaseVerdict::outcome) > 0)
    comparison.notes.emplace_back(
        "To judge a run of only some cases, name them with --case PATTERN.");
  if (!options.allow_different_outputs &&
      std::ranges::any_of(candidate.cases,
                          [](const CaseSummary& each) { return !each.output_difference.empty(); }))
    comparison.notes.emplace_back(
        "If the output is meant to change, pass --allow-different-outputs.");
  return comparison;
}

Comparison compare_results(const Results& base, const Results& candidate,
                           const GateOptions& options, const std::string& base_name,
                           const std::string& candidate_name) {
  const RunSummary before = summarise_run(base, base_name);
  RunSummary after = summarise_run(candidate, candidate_name);
  apply_pairing(base, candidate, after);
  return compare_runs({&before, 1}, after, options);
}

}  // namespace textune
