#pragma once

#include <span>
#include <vector>

#include "results/results.hpp"

namespace textune {

/// One problem's cases on one device. `best` is null if none of them is `ok`.
struct ProblemCases {
  std::vector<const Case*> cases;
  const Best* best = nullptr;
};

/// Prints one table of what each value of the swept settings costs, and what error it leaves.
void print_settings_summary(std::span<const ProblemCases> problems);

}  // namespace textune
