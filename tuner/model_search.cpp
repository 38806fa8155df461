#include "tuner/model_search.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "tuner/features.hpp"
#include "tuner/surrogate.hpp"

namespace textune::tuner {
namespace {

constexpr std::size_t blind_tries = 6;

/// A shuffle that brings points with powers of two forward, since hardware is built in them.
/// The model is free to leave them afterwards.
std::vector<std::size_t> blind_order(const Space& space, std::mt19937_64& random) {
  constexpr double log_odds_against_odd_size = 4.5;
  std::extreme_value_distribution<double> gumbel;
  std::vector<double> keys;
  for (const int odd_sizes : count_non_power_of_two_sizes(space)) {
    keys.push_back(log_odds_against_odd_size * odd_sizes - gumbel(random));
  }
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t point) { return keys[point]; });
  return order;
}

class ModelSearch final : public Search {
 public:
  ModelSearch(const Space& space, const SearchOptions& options)
      : Search(space, options),
        space_(space),
        favoured_family_(options.favoured_family),
        random_(options.seed),
        blind_order_(blind_order(space, random_)),
        belief_(belief_about(space, options.priors)),
        surrogate_(space, belief_, history_, random_) {
    if (!belief_.opening.empty()) sceptic_.emplace(space, history_, random_);
    for (const Point& point : space.points) ++families_[point.family].size;
  }

  /// The favoured family must have stalled too, since the winner is compared with its best.
  [[nodiscard]] bool has_converged() const override {
    return history_.has_success() && has_stalled(std::nullopt) && has_stalled(favoured_family_);
  }

 private:
  /// Whether the latest half of the search, and at least `patience` tries, gained under 1%.
  [[nodiscard]] bool has_stalled(std::optional<int> family) const {
    constexpr std::size_t patience = 80;
    constexpr double least_gain = 1.01;
    const std::size_t observed = history_.ranking().size();
    if (observed <= patience) return false;
    const std::size_t early = observed - std::max(patience, observed / 2);
    double best = History::failed;
    double early_best = History::failed;
    for (const std::size_t place : history_.ranking()) {
      const History::Entry& entry = history_.entries()[place];
      if (family && space_.points[entry.point].family != *family) continue;
      best = std::min(best, *entry.cost);
      if (place < early) early_best = std::min(early_best, *entry.cost);
    }
    return early_best <= least_gain * best;
  }

  struct Family {
    std::size_t size = 0;
    std::size_t tries = 0;
  };

  /// A model that has the same timings, but was told of no prior.
  struct Sceptic {
    Sceptic(const Space& space, const History& history, std::mt19937_64& random)
        : belief(belief_about(space, {})), surrogate(space, belief, history, random) {}
    Belief belief;
    Surrogate surrogate;
  };

  /// A prior that is right about most points stays trusted even if it hides the best ones, so the
  /// sceptic chooses every other point.
  Surrogate& surrogate_in_turn() {
    return sceptic_ && history_.entries().size() % 2 == 1 ? sceptic_->surrogate : surrogate_;
  }

  std::size_t choose() override {
    const std::optional<int> family = family_owed_a_try();
    for (const std::size_t point : belief_.opening) {
      if (!is_taken(point) && (!family || space_.points[point].family == *family)) return point;
    }
    if (history_.entries().size() >= blind_tries && history_.has_success()) {
      if (const auto point = surrogate_in_turn().most_promising(family)) return *point;
    }
    return *std::ranges::find_if(blind_order_, [&](std::size_t point) {
      return !is_taken(point) && (!family || space_.points[point].family == *family);
    });
  }

  /// Each family is owed one more try whenever the search has doubled in length, however badly it
  /// began. The favoured one is owed a third of all tries.
  [[nodiscard]] std::optional<int> family_owed_a_try() const {
    const std::size_t tries = history_.entries().size();
    const std::size_t fair_tries = std::bit_width(1 + tries / (2 * families_.size()));
    for (const auto& [id, family] : families_) {
      const std::size_t owed = std::max(fair_tries, id == favoured_family_ ? tries / 3 : 0);
      if (family.tries < std::min(owed, family.size)) return id;
    }
    return std::nullopt;
  }

  void note_taken(std::size_t point) override {
    history_.add(point);
    ++families_[space_.points[point].family].tries;
  }

  void learn(std::size_t point, std::optional<double> cost) override {
    history_.set_cost(point, cost.value_or(History::failed));
  }

  const Space& space_;
  std::optional<int> favoured_family_;
  std::mt19937_64 random_;
  std::vector<std::size_t> blind_order_;
  std::map<int, Family> families_;
  History history_;
  Belief belief_;
  Surrogate surrogate_;
  std::optional<Sceptic> sceptic_;
};

}  // namespace

std::unique_ptr<Search> make_model_search(const Space& space, const SearchOptions& options) {
  return std::make_unique<ModelSearch>(space, options);
}

}  // namespace textune::tuner
