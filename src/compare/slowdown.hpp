#pragma once

#include <span>
#include <vector>

#include "compare/comparison.hpp"

// The gate's statistics. docs/ci.md gives the reasons for them.
namespace textune {

/// One case's repeats on both sides, none of them empty.
struct Evidence {
  std::vector<std::vector<Repeat>> base_runs;
  std::vector<Repeat> candidate;
  bool fresh_processes = false;  ///< On both sides.
  bool paired = false;
  double threshold = 0;
  double timer_step_ms = 0;              ///< The coarser of the two sides'.
  const CaseSummary* problem = nullptr;  ///< The same for all the cases of one problem.
};

struct TimeJudgement {
  Outcome outcome = Outcome::undecided;  ///< same, faster, slower or undecided
  TimeRatio times;
  double calibration_ratio = 0;  ///< New over base; 0 where there is none.
  std::string_view basis;        ///< Why, where the times alone don't show it.
};

/// Judges the cases together: they share an estimate of the noise, and one risk of a false alarm.
std::vector<TimeJudgement> judge_times(std::span<const Evidence> cases);

/// Whether these repeats scatter so much that, against a run like them, the gate would often fail
/// to show that an unchanged case is within its default threshold.
bool too_noisy_to_pass(const std::vector<Repeat>& repeats);

}  // namespace textune
