#pragma once

#include "results/results.hpp"

namespace textune {

/// Prints each problem's table and verdict to stdout, and then one table that compares the
/// problems. A run of many problems gets that table alone. `explain` prints every table, and why
/// each skipped case was skipped.
void print_verdicts(const Results& results, bool explain);

}  // namespace textune
