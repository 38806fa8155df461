#include "compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "compare/circumstances.hpp"
#include "compare/run_index.hpp"
#include "compare/slowdown.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

/// Beyond this, a change in the calibration kernel's time is worth a note.
constexpr double notable_drift = 1.10;

bool is_fault(Status status) {
  return status != Status::ok && status != Status::dropped && status != Status::unsupported;
}

std::string status_with_reason(const CaseSummary& summary) {
  return fmt::format("was ok, now {}{}{}", name_of(summary.status),
                     summary.reason.empty() ? "" : ": ", summary.reason);
}

/// Pairs the latest base run's cases with the candidate's, and gathers the evidence on each pair.
class CasePairing {
 public:
  CasePairing(std::span<const RunSummary> window, const RunSummary& candidate,
              const GateOptions& options)
      : base_(window.back()),
        candidate_(candidate),
        thresholds_(options.thresholds),
        aliases_(match_devices(base_, candidate, options.allow_different_devices)),
        found_(candidate, aliases_),
        comparison_{.notes = changed_circumstances(base_, candidate, aliases_),
                    .threshold = thresholds_.fallback,
                    .strict = options.strict} {
    for (const RunSummary& run : window) past_.emplace_back(run);
  }

  Comparison compare() && {
    for (const CaseSummary& before : base_.cases) follow(before);
    for (const CaseSummary& after : candidate_.cases) {
      const bool counts = after.status == Status::ok && (!after.searched || after.winner);
      if (counts && !paired_.contains(&after)) add(after, Outcome::added, "");
    }
    judge();
    return std::move(comparison_);
  }

 private:
  void follow(const CaseSummary& before) {
    const std::string& model = past_.back().model(before);
    const CaseSummary* after = found_.same_case(model, before);
    const CaseSummary* successor = before.winner ? found_.winner(model, before) : nullptr;
    if (successor != nullptr && successor->id != before.id) {
      comparison_.winner_changes.push_back(winner_change(before, *successor, after));
    }
    // A search need not try the same variants twice, so only its winners must be there.
    const CaseSummary* sibling = found_.same_problem(model, before);
    if (sibling != nullptr ? sibling->searched : before.searched) {
      follow_searched(before, after, successor);
    } else if (after != nullptr) {
      pair(before, *after, false);
    } else if (before.status == Status::ok || (candidate_.command != "rerun" && !before.searched)) {
      add(before, Outcome::missing, "is not in " + candidate_.origin);
    }
  }

  void follow_searched(const CaseSummary& before, const CaseSummary* after,
                       const CaseSummary* successor) {
    if (before.status != Status::ok) return;
    if (after != nullptr && after != successor && is_fault(after->status)) {
      add(*after, Outcome::broken, status_with_reason(*after));
    }
    if (successor != nullptr) {
      pair(before, *successor, true);
    } else if (before.winner) {
      add(before, Outcome::missing, "its problem has no winner in " + candidate_.origin);
    }
  }

  [[nodiscard]] WinnerChange winner_change(const CaseSummary& before, const CaseSummary& successor,
                                           const CaseSummary* after) const {
    const CaseSummary* rival = past_.back().same_case(found_.model(successor), successor);
    return {successor.device, before.problem_id, before.id, successor.id,
            (after != nullptr && after->tied) || (rival != nullptr && rival->tied)};
  }

  void pair(const CaseSummary& before, const CaseSummary& after, bool winners) {
    if (before.status != Status::ok) return;
    paired_.insert(&after);
    if (after.status != Status::ok) return add(after, Outcome::broken, status_with_reason(after));
    if (before.repeats.empty() || after.repeats.empty()) {
      return add(after, Outcome::undecided, "has no samples to compare");
    }
    add(after, Outcome::undecided, before.id == after.id ? "" : "against " + before.id);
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
    const std::string& model = found_.model(after);
    Evidence evidence{.candidate = repeats(after),
                      .fresh_processes = before.fresh_processes && after.fresh_processes,
                      .paired = candidate_.paired,
                      .threshold = comparison_.cases.back().threshold,
                      .problem = found_.same_problem(model, after)};
    for (const RunIndex& run : std::span(past_).first(past_.size() - 1)) {
      const CaseSummary* old = winners ? run.winner(model, after) : run.same_case(model, after);
      if (old == nullptr || old->status != Status::ok || old->repeats.empty()) continue;
      evidence.base_runs.push_back(repeats(*old));
    }
    evidence.base_runs.push_back(repeats(before));
    evidence_.push_back(std::move(evidence));
    judged_.push_back(comparison_.cases.size() - 1);
  }

  void add(const CaseSummary& summary, Outcome outcome, std::string detail) {
    const std::optional<double> threshold = thresholds_.of(summary.id, summary.problem_id);
    comparison_.cases.push_back({.device = summary.device,
                                 .id = summary.id,
                                 .problem_id = summary.problem_id,
                                 .outcome = threshold ? outcome : Outcome::ignored,
                                 .threshold = threshold.value_or(0),
                                 .detail = std::move(detail)});
  }

  void judge() {
    const std::vector<Judgement> judgements = judge_times(evidence_);
    std::vector<double> drifts;
    for (std::size_t i = 0; i < judgements.size(); ++i) {
      CaseVerdict& verdict = comparison_.cases[judged_[i]];
      verdict.outcome = judgements[i].outcome;
      verdict.times = judgements[i].times;
      if (verdict.detail.empty()) verdict.detail = judgements[i].basis;
      if (judgements[i].calibration_ratio > 0) drifts.push_back(judgements[i].calibration_ratio);
    }
    const double drift = drifts.empty() ? 1 : tuner::median(drifts);
    if (drift < notable_drift && drift > 1 / notable_drift) return;
    comparison_.notes.push_back(fmt::format(
        "The calibration kernel took {:.2f} times as long as in the base, so the device itself has "
        "changed or was busy. On a shared device, use textune paired.",
        drift));
  }

  const RunSummary& base_;
  const RunSummary& candidate_;
  const Thresholds& thresholds_;
  std::map<std::string, std::string> aliases_;
  RunIndex found_;
  std::vector<RunIndex> past_;
  Comparison comparison_;
  std::unordered_set<const CaseSummary*> paired_;
  std::vector<Evidence> evidence_;
  std::vector<std::size_t> judged_;  ///< For each piece of evidence, its verdict's position.
};

}  // namespace

bool Comparison::fails(const CaseVerdict& verdict) const {
  using enum Outcome;
  return verdict.outcome == slower || verdict.outcome == broken || verdict.outcome == missing ||
         (strict && verdict.outcome == undecided);
}

bool Comparison::compared_any() const {
  return std::ranges::any_of(cases, [](const CaseVerdict& each) { return each.times.has_value(); });
}

bool Comparison::passed() const {
  return compared_any() &&
         std::ranges::none_of(cases, [&](const CaseVerdict& verdict) { return fails(verdict); });
}

Comparison compare_runs(std::span<const RunSummary> window, const RunSummary& candidate,
                        const GateOptions& options) {
  Comparison comparison = CasePairing(window, candidate, options).compare();
  for (const ThresholdRule& rule : options.thresholds.rules) {
    if (std::ranges::none_of(comparison.cases, [&](const CaseVerdict& verdict) {
          return matches_case(rule.pattern, verdict.id, verdict.problem_id);
        })) {
      comparison.notes.push_back(
          fmt::format("The threshold for {} matches no case.", json_quoted(rule.pattern)));
    }
  }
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
