#include "tuner/replay.hpp"

#include <algorithm>

namespace textune::tuner {

std::vector<std::size_t> replay(const RecordedSpace& recorded, const SearchOptions& options,
                                std::size_t budget) {
  const std::unique_ptr<Search> search = make_search(recorded.space, options);
  std::vector<std::size_t> visited;
  while (visited.size() < std::min(budget, recorded.costs.size())) {
    visited.push_back(search->suggest(1).front());
    search->observe(visited.back(), recorded.costs[visited.back()]);
  }
  return visited;
}

std::size_t visits_until_converged(const RecordedSpace& recorded,
                                   std::span<const std::size_t> visited) {
  const std::unique_ptr<Search> search = make_search(recorded.space, {});
  std::size_t count = 0;
  for (; count < visited.size() && !search->has_converged(); ++count)
    search->observe(visited[count], recorded.costs[visited[count]]);
  return count;
}

std::optional<std::size_t> cheapest(const RecordedSpace& recorded,
                                    std::span<const std::size_t> points) {
  std::optional<std::size_t> best;
  for (const std::size_t point : points) {
    const std::optional<double>& cost = recorded.costs[point];
    if (cost && (!best || cost < recorded.costs[*best])) best = point;
  }
  return best;
}

double score(const RecordedSpace& recorded, std::span<const std::size_t> points) {
  const std::optional<std::size_t> found = cheapest(recorded, points);
  if (!found) return 0;
  const double found_cost = *recorded.costs[*found];
  double least = found_cost;
  for (const std::optional<double>& cost : recorded.costs) {
    least = std::min(least, cost.value_or(least));
  }
  return least / found_cost;
}

}  // namespace textune::tuner
