#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "model/names.hpp"

namespace textune {

TEXTUNE_NAMED_ENUM(ChangeKind, step, drift);

struct ChangePoint {
  std::size_t index = 0;  ///< This is the first run that shows the change.
  ChangeKind kind = ChangeKind::step;
  double ratio = 1;  ///< This is the time after the change over the time before it.
};

/// Fits flat and sloping stretches to a series of times, and returns the changes that exceed
/// `threshold`. A step must last for two runs, so that one stray run is not reported.
std::vector<ChangePoint> find_change_points(std::span<const double> times_ms, double threshold);

}  // namespace textune
