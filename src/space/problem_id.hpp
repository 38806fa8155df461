#pragma once

#include <string>
#include <string_view>

#include "model/problem.hpp"

namespace textune {

/// Readable and stable, such as "warp/2d/1024x768/unorm8x4/address=wrap/angle=45". It leaves out
/// defaults and settings that can't matter, never the extent, and holds no folder names.
std::string problem_id(const Problem& problem);

/// The exception: where a path holds this step, ids show all that follows it. A spec puts it into
/// the paths of files that have the same name.
constexpr std::string_view shown_path_mark = "/./";

}  // namespace textune
