#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "model/names.hpp"

namespace textune {

enum class ChangeKind { step, drift };
constexpr auto names_of(ChangeKind) { return std::to_array<std::string_view>({"step", "drift"}); }

struct ChangePoint {
  std::size_t index = 0;  ///< The first run that shows it.
  ChangeKind kind = ChangeKind::step;
  double ratio = 1;  ///< The time after it over the time before.
};

/// Fits level and sloping stretches to a series of times, and gives the changes past `threshold`.
/// A step takes two runs to show, since one stray run is no change.
std::vector<ChangePoint> find_change_points(std::span<const double> times_ms, double threshold);

}  // namespace textune
