#pragma once

#include <span>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

namespace textune {

/// The problem's first input alone, under a pattern that makes fetches of the given kind, so that
/// legality is decided by the sampler and not by what the spec's own pattern happens to use.
Problem fetching_problem(const Problem& problem, LevelFrom level_from);

/// The first of the spec's variants that reads from a texture, or from global memory, as asked.
/// Without one: the plain global variant, or the legal one that leaves most to the texture unit.
/// The result may be illegal, where the spec pins it or where none is legal.
Variant sampling_variant(const Problem& problem, std::span<const Pins> pins,
                         const DeviceInfo& device, bool texture);

}  // namespace textune
