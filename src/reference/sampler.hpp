#pragma once

#include "model/problem_data.hpp"
#include "model/sampler.hpp"

namespace textune {

/// What the sampler means, in float64. `image` must have all its levels.
Texel sample_ideal(const HostImage& image, const Sampler& sampler, const Coordinate& coordinate);

/// A model of what NVIDIA's texture units return for the same fetch.
Texel sample_nvidia(const HostImage& image, const Sampler& sampler, const Coordinate& coordinate);

}  // namespace textune
