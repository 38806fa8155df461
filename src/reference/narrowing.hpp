#pragma once

#include "model/problem_data.hpp"

namespace textune {

/// What storing an image in a narrower type does to it: value = stored * scale + bias.
struct NarrowedRange {
  float scale = 1;
  float bias = 0;
  /// The largest change to any texel of any level. Infinite where one overflows, or where NaN or
  /// infinity can't be kept.
  double error = 0;
};

/// Normalised integers span the range of the image's finite values. Floats keep their scale.
NarrowedRange narrowed_range(const HostImage& image, Scalar stored);

}  // namespace textune
