#pragma once

#include <optional>
#include <string>

#include "model/problem_data.hpp"

namespace textune {

/// Builds the levels that `image` lacks. Each texel is the area-weighted mean of the decoded
/// texels that it covers in the level before, rounded to the image's format.
void build_levels(HostImage& image);

/// Checks mip levels that a device built, and returns a message if a texel is not within rounding
/// of what the level before it gives.
std::optional<std::string> judge_levels(const HostImage& image);

}  // namespace textune
