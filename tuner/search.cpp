#include "tuner/search.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "tuner/model_search.hpp"

namespace textune::tuner {
namespace {

/// The exhaustive and the random search: every point, in an order fixed at the start.
class ListSearch final : public Search {
 public:
  ListSearch(const Space& space, const SearchOptions& options)
      : Search(space, options), order_(space.points.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    if (options.strategy == Strategy::random) {
      std::ranges::shuffle(order_, std::mt19937_64(options.seed));
    }
  }

 private:
  std::size_t choose() override {
    while (is_taken(order_[next_])) ++next_;
    return order_[next_];
  }

  std::vector<std::size_t> order_;
  std::size_t next_ = 0;
};

}  // namespace

Search::Search(const Space& space, const SearchOptions& options)
    : taken_(space.points.size()),
      untaken_(space.points.size()),
      starts_(options.starts.rbegin(), options.starts.rend()) {}

std::vector<std::size_t> Search::suggest(std::size_t count) {
  std::vector<std::size_t> points;
  while (points.size() < count && untaken_ > 0) {
    while (!starts_.empty() && is_taken(starts_.back())) starts_.pop_back();
    points.push_back(starts_.empty() ? choose() : starts_.back());
    take(points.back());
  }
  return points;
}

void Search::observe(std::size_t point, std::optional<double> cost) {
  if (!is_taken(point)) take(point);
  learn(point, cost);
}

void Search::take(std::size_t point) {
  taken_[point] = true;
  --untaken_;
  note_taken(point);
}

std::unique_ptr<Search> make_search(const Space& space, const SearchOptions& options) {
  if (options.strategy == Strategy::model) return make_model_search(space, options);
  return std::make_unique<ListSearch>(space, options);
}

}  // namespace textune::tuner
