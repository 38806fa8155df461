#pragma once

#include <span>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

namespace textune {

/// Makes a problem of the first input alone, with a pattern that chooses mip levels by
/// `level_from`. A variant's legality then depends on the sampler, and not on what the spec's own
/// pattern uses.
Problem sampler_only_problem(const Problem& problem, LevelFrom level_from);

/// Picks the first of the spec's variants that reads from a texture, or from global memory, as
/// asked. If there is none, it picks the legal variant that leaves most to the texture unit, or the
/// plain global one. The result may be illegal, where the spec pins it or where none is legal.
Variant sampling_variant(const Problem& problem, std::span<const Pins> pins,
                         const DeviceInfo& device, bool texture);

}  // namespace textune
