#pragma once

#include <string>

#include "model/problem.hpp"

namespace textune {

/// Readable and stable, such as "warp/2d/1024x768/unorm8x4/address=wrap/angle=45". It leaves out
/// defaults, never the extent, and holds no folder names.
std::string problem_id(const Problem& problem);

}  // namespace textune
