#include "tuner/history.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace textune::tuner {

void History::set_cost(std::size_t point, double cost) {
  std::size_t place = entries_.size() - 1;
  while (entries_[place].point != point) --place;
  entries_[place].cost = cost;
  const auto cost_at = [&](std::size_t ranked) { return *entries_[ranked].cost; };
  ranking_.insert(std::ranges::upper_bound(ranking_, cost, {}, cost_at), place);
}

bool History::has_success() const {
  return !ranking_.empty() && entries_[ranking_.front()].cost != failed;
}

std::vector<std::optional<double>> History::scores() const {
  // Without an offset the best point would tower over the rest as the history grows.
  constexpr double offset = 0.28;
  const auto count = static_cast<double>(ranking_.size());
  std::vector<std::optional<double>> scores(entries_.size());
  double sum = 0;
  std::size_t rank = 0;
  for (std::size_t i = 0; i < ranking_.size(); ++i) {
    if (entries_[ranking_[i]].cost != entries_[ranking_[rank]].cost) rank = i;
    const double score = -std::log((static_cast<double>(rank) + 0.5) / count + offset);
    scores[ranking_[i]] = score;
    sum += score;
  }
  for (const std::size_t place : ranking_) *scores[place] -= sum / count;
  return scores;
}

std::vector<std::size_t> History::most_telling(std::size_t count) const {
  std::set<std::size_t> places;
  for (std::size_t i = 0; i < std::min(count / 2, ranking_.size()); ++i) places.insert(ranking_[i]);
  for (std::size_t i = entries_.size(); i > 0 && places.size() < count; --i) places.insert(i - 1);
  return {places.begin(), places.end()};
}

}  // namespace textune::tuner
