#pragma once

#include <cmath>
#include <limits>

#include "model/sampler.hpp"

namespace textune {

constexpr double float_roundoff = 0x1p-24;
constexpr double smallest_normal_float = std::numeric_limits<float>::min();

/// Rounds to the nearest float32, or to infinity where the value is too large for one.
inline double to_float32(double value) {
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  if (std::abs(value) >= rounds_to_infinity) return std::copysign(HUGE_VAL, value);
  return static_cast<float>(value);
}

/// The coordinate as a kernel would hold it.
inline Coordinate rounded_to_float32(Coordinate coordinate) {
  for (auto* vector : {&coordinate.at, &coordinate.dx, &coordinate.dy}) {
    for (double& part : *vector) part = to_float32(part);
  }
  coordinate.lod = to_float32(coordinate.lod);
  return coordinate;
}

}  // namespace textune
