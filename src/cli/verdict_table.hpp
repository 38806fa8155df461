#pragma once

#include "cli/command.hpp"
#include "results/results.hpp"

namespace textune {

/// The flags that say how much to print. The options point into this struct.
struct DetailFlags {
  bool brief = false;    ///< Only the verdicts are printed.
  bool explain = false;  ///< Every table is printed, and why each skipped case was skipped.

  void add_to(std::vector<Option>& options);
};

/// Prints each problem's table and verdict to stdout, and then one table that compares the
/// problems. A run of many problems gets that table alone.
void print_verdicts(const Results& results, const DetailFlags& detail = {});

}  // namespace textune
