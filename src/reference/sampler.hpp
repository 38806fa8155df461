#pragma once

#include <array>

#include "model/sampler.hpp"
#include "reference/image_view.hpp"

// Any coordinate is safe, NaN and infinity too. `image` must have all its levels.
namespace textune {

/// What the sampler means, in float64.
Texel sample_ideal(const ImageView& image, const Sampler& sampler, const Coordinate& coordinate);

/// A model of what NVIDIA's texture units return for the same fetch. What they can't do in one
/// fetch (cubic filters, integer and f64 texels) goes the way that a kernel would take.
Texel sample_nvidia(const ImageView& image, const Sampler& sampler, const Coordinate& coordinate);

/// One channel of the bilinear footprint on level 0 of a 2D image, in tex2Dgather's order:
/// (i, j + 1), (i + 1, j + 1), (i + 1, j), (i, j).
std::array<double, 4> gather_nvidia(const ImageView& image, const Sampler& sampler,
                                    const Coordinate& coordinate, int channel);

}  // namespace textune
