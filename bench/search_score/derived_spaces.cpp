#include "derived_spaces.hpp"

#include <map>
#include <numeric>
#include <random>

namespace textune {

tuner::RecordedSpace derive_space(const tuner::RecordedSpace& recorded, std::uint64_t seed) {
  const std::vector<tuner::Point>& points = recorded.space.points;
  std::vector<std::size_t> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  const tuner::Point& best = points[tuner::cheapest(recorded, all).value_or(0)];
  const std::size_t cut = seed % best.values.size();

  std::mt19937_64 random(seed);
  std::lognormal_distribution<double> factor(0, 0.1);
  std::map<std::pair<std::size_t, std::optional<double>>, double> factors;
  tuner::RecordedSpace derived{.space = {.scales = recorded.space.scales}};
  for (const std::size_t row : all) {
    if (points[row].values[cut] == best.values[cut]) continue;
    std::optional<double> cost = recorded.costs[row];
    for (std::size_t i = 0; cost && i < best.values.size(); ++i) {
      *cost *= factors.try_emplace({i, points[row].values[i]}, factor(random)).first->second;
    }
    derived.space.points.push_back(points[row]);
    derived.costs.push_back(cost);
  }
  return derived;
}

}  // namespace textune
