#pragma once

#include <string>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

namespace textune {

/// What a legal variant does that its name doesn't say: why it needs a copy, how much memory it
/// adds, and how it reaches the sampler's meaning where the hardware can't.
std::vector<std::string> variant_notes(const Problem& problem, const Variant& variant,
                                       const DeviceInfo& device);

/// Returns a note with the strides and size of each input that isn't densely packed.
std::vector<std::string> source_notes(const Problem& problem);

}  // namespace textune
