#pragma once

#include <array>

#include "model/sampler.hpp"
#include "reference/image_view.hpp"

// These functions take any coordinate, even NaN or infinity. `image` must have all its levels.
namespace textune {

/// The reference value of a fetch: what the sampler's settings mean, worked out in float64.
Texel sample_ideal(const ImageView& image, const Sampler& sampler, const Coordinate& coordinate);

/// Models what NVIDIA's texture units return for a fetch. What they can't do in one fetch (cubic
/// filters, integer and f64 texels) is modelled as a kernel would do it.
Texel sample_nvidia(const ImageView& image, const Sampler& sampler, const Coordinate& coordinate);

/// One channel of the bilinear footprint on level 0 of a 2D image, in tex2Dgather's order:
/// (i, j + 1), (i + 1, j + 1), (i + 1, j), (i, j).
std::array<double, 4> gather_nvidia(const ImageView& image, const Sampler& sampler,
                                    const Coordinate& coordinate, int channel);

}  // namespace textune
