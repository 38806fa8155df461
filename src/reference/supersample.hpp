#pragma once

#include <span>
#include <vector>

#include "reference/image_view.hpp"

namespace textune {

/// What a gradient fetch stands for: the mean of level 0 over the parallelogram of its gradients.
struct FootprintMean {
  std::size_t index = 0;  ///< Of the coordinate.
  Texel mean{};
};

/// For an even spread of the gradient fetches among `coordinates`, as many as a fixed cost allows.
std::vector<FootprintMean> footprint_means(const ImageView& image, const Sampler& sampler,
                                           std::span<const Coordinate> coordinates);

}  // namespace textune
