#pragma once

#include <optional>
#include <vector>

namespace textune::tuner {

/// Ordered values are sizes or counts. Categorical ones are labels, and only equal or not.
enum class Scale { ordered, categorical };

struct Point {
  /// One for each parameter. Nothing where the point's other values make that parameter moot.
  std::vector<std::optional<double>> values;
  int family = 0;  ///< Every family gets a fair try before a model may give up on it.
};

/// The points that the constraints allow. A search names them by their place in `points`.
struct Space {
  std::vector<Scale> scales;  ///< One for each parameter.
  std::vector<Point> points;
};

}  // namespace textune::tuner
