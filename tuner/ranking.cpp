#include "tuner/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace textune::tuner {
namespace {

std::vector<std::size_t> cheapest_first(std::span<const Contender> contenders) {
  std::vector<std::size_t> order(contenders.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](std::size_t i) { return std::pair(contenders[i].cost, contenders[i].error); });
  return order;
}

bool timer_cannot_tell(const Contender& a, const Contender& b) {
  return within_one_step(std::max(a.step, b.step), a.cost, b.cost);
}

}  // namespace

bool overlap(const Interval& a, const Interval& b) { return a[0] <= b[1] && b[0] <= a[1]; }

bool tied(const Contender& a, const Contender& b) {
  if (timer_cannot_tell(a, b)) return true;
  const double allowed = overlap(a.interval, b.interval) ? 1.04 : 1.01;
  return std::max(a.cost, b.cost) <= allowed * std::min(a.cost, b.cost);
}

Ranking rank(std::span<const Contender> contenders) {
  std::vector<std::size_t> leaders = cheapest_first(contenders);
  const Contender& cheapest = contenders[leaders.front()];
  std::erase_if(leaders, [&](std::size_t i) { return !tied(contenders[i], cheapest); });
  const std::size_t winner = *std::ranges::min_element(
      leaders, {}, [&](std::size_t i) { return contenders[i].complexity; });
  std::erase(leaders, winner);
  return {.winner = winner, .ties = leaders};
}

std::vector<std::size_t> pareto_front(std::span<const Contender> contenders) {
  std::vector<std::size_t> front;
  for (const std::size_t i : cheapest_first(contenders)) {
    const Contender& next = contenders[i];
    if (!std::isfinite(next.error)) continue;
    if (!front.empty() && next.error >= contenders[front.back()].error / 2) continue;
    while (!front.empty() && timer_cannot_tell(contenders[front.back()], next)) front.pop_back();
    front.push_back(i);
  }
  return front;
}

}  // namespace textune::tuner
