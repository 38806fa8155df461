#pragma once

#include "model/problem_data.hpp"

namespace textune {

/// What storing an image in a narrower type does to it: value = stored * scale + bias.
struct NarrowedRange {
  float scale = 1;
  float bias = 0;
  /// The largest change to any texel of any level. It is infinite if a texel overflows, or if a NaN
  /// or an infinity can't be kept.
  double error = 0;
};

/// A normalised `stored` type is scaled to span the image's finite values. Floats are not scaled.
NarrowedRange narrowed_range(const HostImage& image, Scalar stored);

}  // namespace textune
