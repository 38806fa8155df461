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
    std::optional<double> cost;  ///< Nothing until it is observed.
  };

  void add(std::size_t point) { entries_.push_back({.point = point}); }
  void set_cost(std::size_t point, double cost);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The places of the observed entries, cheapest first.
  [[nodiscard]] const std::vector<std::size_t>& ranking() const { return ranking_; }
  [[nodiscard]] bool has_success() const;

  /// What the model is fitted to, for each observed entry: higher is better, and the mean is 0.
  /// It is minus the logarithm of the rank. So a point a hundred times slower is merely last, and
  /// the leaders stay apart even where they differ by 1%.
  [[nodiscard]] std::vector<std::optional<double>> scores() const;

  /// At most `count` places, in order: the cheapest entries and the latest.
  [[nodiscard]] std::vector<std::size_t> most_telling(std::size_t count) const;

 private:
  std::vector<Entry> entries_;
  std::vector<std::size_t> ranking_;
};

}  // namespace textune::tuner
