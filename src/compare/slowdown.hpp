#pragma once

#include <span>
#include <vector>

#include "compare/comparison.hpp"

// The statistics of the regression gate. docs/ci.md gives the reasons for them.
namespace textune {

/// One case's repeats in the base runs and in the candidate run. None of the lists may be empty.
struct Evidence {
  std::vector<std::vector<Repeat>> base_runs;
  std::vector<Repeat> candidate;
  bool fresh_processes = false;  ///< Whether each repeat, on both sides, had its own process.
  bool paired = false;
  double threshold = 0;
  double timer_step_ms = 0;  ///< This is the coarser of the two sides' timer steps.
  /// The cases of one problem share this pointer, which serves only to group them.
  const CaseSummary* problem = nullptr;
};

struct TimeJudgement {
  Outcome outcome = Outcome::undecided;  ///< same, faster, slower or undecided
  TimeRatio times;
  /// The calibration kernel's new time over its base time, or 0 if it was not timed.
  double calibration_ratio = 0;
  std::string_view basis;  ///< The reason for the outcome, where the times alone don't show it.
};

/// Judges the cases together: they share an estimate of the noise, and one risk of a false alarm.
std::vector<TimeJudgement> judge_times(std::span<const Evidence> cases);

/// Whether these repeats scatter so much that, against a run like them, the gate would often fail
/// to show that an unchanged case is within its default threshold.
bool too_noisy_to_pass(const std::vector<Repeat>& repeats);

}  // namespace textune
