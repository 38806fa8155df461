#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tuner/statistics.hpp"

namespace textune::tuner {

struct Contender {
  double cost = 0;
  Interval interval{};
  int complexity = 0;  ///< A tie in cost goes to the lower complexity.
  double error = 0;    ///< The error of the contender's results is infinite where it is not known.
  double step = 0;     ///< This is the smallest difference in cost that the timer can show.
};

struct Ranking {
  std::size_t winner = 0;
  /// The contenders that tie with the cheapest, cheapest first, without the winner.
  std::vector<std::size_t> ties;
};

bool overlap(const Interval& a, const Interval& b);

/// Two contenders tie if their costs are within the timer's step, within 1%, or within 4% with
/// intervals that overlap. Overlap alone makes no tie, or a noisy measurement would put a slow
/// contender among the best.
bool tied(const Contender& a, const Contender& b);

/// The winner is the least complex of those that tie with the cheapest. There must be a contender.
Ranking rank(std::span<const Contender> contenders);

/// The trade-off between cost and error: the cheapest contender, and then each next one with under
/// half the error of the last. A smaller gain, as from another order of rounding, is not worth any
/// cost. A contender is left out if its error is not finite, or if one with under half its error
/// costs at most a timer step more.
std::vector<std::size_t> pareto_front(std::span<const Contender> contenders);

}  // namespace textune::tuner
