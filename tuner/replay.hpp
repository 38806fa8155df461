#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "tuner/search.hpp"

namespace textune::tuner {

/// A space in which every point has been measured.
struct RecordedSpace {
  Space space;
  std::vector<std::optional<double>> costs;  ///< A cost is unset where the point failed.
};

/// The points that a search visits, in order. It learns a cost only by visiting the point.
std::vector<std::size_t> replay(const RecordedSpace& recorded, const SearchOptions& options,
                                std::size_t budget);

/// How many of `visited` a tune would evaluate before it stops early. That may be all of them.
std::size_t visits_until_converged(const RecordedSpace& recorded,
                                   std::span<const std::size_t> visited);

/// Returns the cheapest of `points`, or nothing if they all failed.
std::optional<std::size_t> cheapest(const RecordedSpace& recorded,
                                    std::span<const std::size_t> points);

/// Scores a search by the space's least cost over the least among `points`. The score is 1 at best,
/// and 0 if they all failed.
double score(const RecordedSpace& recorded, std::span<const std::size_t> points);

}  // namespace textune::tuner
