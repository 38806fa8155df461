#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

namespace textune::tuner {

/// The points that a search has taken, in order, and what they cost.
class History {
 public:
  static constexpr double failed = std::numeric_limits<double>::infinity();

  struct Entry {
    std::size_t point = 0;
    std::optional<double> cost;  ///< The cost is unset until it is observed.
  };

  void add(std::size_t point) { entries_.push_back({.point = point}); }
  void set_cost(std::size_t point, double cost);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The indices in `entries()` of those that have been observed, cheapest first.
  [[nodiscard]] const std::vector<std::size_t>& ranking() const { return ranking_; }
  [[nodiscard]] bool has_success() const;

  /// The score of each observed entry, which the model is fitted to. It is minus the logarithm of
  /// the rank, shifted to a mean of 0, so higher is better. A point a hundred times slower is then
  /// merely last, and the leaders stay apart even where they differ by 1%.
  [[nodiscard]] std::vector<std::optional<double>> scores() const;

  /// Picks at most `count` entries to fit the model to, the cheapest and the latest, and returns
  /// their indices in ascending order.
  [[nodiscard]] std::vector<std::size_t> most_telling(std::size_t count) const;

 private:
  std::vector<Entry> entries_;
  std::vector<std::size_t> ranking_;
};

}  // namespace textune::tuner
