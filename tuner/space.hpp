#pragma once

#include <optional>
#include <vector>

namespace textune::tuner {

/// Ordered values are sizes or counts. Categorical ones are labels, and only equal or not.
enum class Scale { ordered, categorical };

struct Point {
  /// The value of each parameter. One is unset where the point's other values make it irrelevant.
  std::vector<std::optional<double>> values;
  /// A family is a group of related points, such as the variants of one storage. Each family gets a
  /// fair share of tries, however badly it begins.
  int family = 0;
};

/// All the points that a search may try. It names them by their index in `points`.
struct Space {
  std::vector<Scale> scales;  ///< Each parameter has a scale.
  std::vector<Point> points;
};

}  // namespace textune::tuner
