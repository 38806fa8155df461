#pragma once

#include <span>
#include <vector>

#include "reference/image_view.hpp"

namespace textune {

/// The value that a gradient fetch approximates: the mean of level 0 over the parallelogram of its
/// gradients.
struct FootprintMean {
  std::size_t index = 0;  ///< This is the fetch's index in `coordinates`.
  Texel mean{};
};

/// Supersamples an evenly spaced subset of the gradient fetches, as large as a fixed budget allows.
std::vector<FootprintMean> footprint_means(const ImageView& image, const Sampler& sampler,
                                           std::span<const Coordinate> coordinates);

}  // namespace textune
