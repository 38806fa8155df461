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
  const CaseSummary* problem = nullptr;  ///< The same for all the cases of one problem.
};

struct Judgement {
  Outcome outcome = Outcome::undecided;  ///< same, faster, slower or undecided
  TimeRatio times;
  double calibration_ratio = 0;  ///< New over base; 0 where there is none.
  std::string_view basis;        ///< What the ratio is, where it is not the calibrated one.
};

/// Judges the cases together: they share an estimate of the noise, and one risk of a false alarm.
std::vector<Judgement> judge_times(std::span<const Evidence> cases);

}  // namespace textune
