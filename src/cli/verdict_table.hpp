#pragma once

#include "results/results.hpp"

namespace textune {

/// Prints each problem's table and verdict to stdout, or only the verdicts for a run of many
/// problems. `explain` prints every table, and why each skipped case was skipped.
void print_verdicts(const Results& results, bool explain);

}  // namespace textune
