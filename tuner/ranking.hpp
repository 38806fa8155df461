#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tuner/statistics.hpp"

namespace textune::tuner {

struct Contender {
  double cost = 0;
  Interval interval{};
  int complexity = 0;  ///< A tie goes to the lower.
  double error = 0;    ///< Infinite where it is not known.
  double step = 0;     ///< The least difference in cost that its timer can show.
};

struct Ranking {
  std::size_t winner = 0;
  std::vector<std::size_t> ties;  ///< The others that tie with the cheapest, cheapest first.
};

bool overlap(const Interval& a, const Interval& b);

/// Whether the two differ by no more than the timer's step, by less than matters (1%), or by little
/// (4%) and less than can be told apart. Noise alone makes no tie, or a poor measurement would put
/// a slow contender among the best.
bool tied(const Contender& a, const Contender& b);

/// `contenders` must not be empty.
Ranking rank(std::span<const Contender> contenders);

/// The cheapest, and then each next one with under half the error of the last. A smaller step, such
/// as another order of rounding, is not worth any cost. A contender whose error is not finite is
/// never on it, nor is one that a far more exact one follows within the timer's step.
std::vector<std::size_t> pareto_front(std::span<const Contender> contenders);

}  // namespace textune::tuner
