#pragma once

#include <string>
#include <string_view>

#include "model/problem.hpp"

namespace textune {

/// A readable and stable name, such as "warp/2d/1024x768/unorm8x4/address=wrap/angle=45". It leaves
/// out folder names, defaults and settings that can't matter, but always has the extent.
std::string problem_id(const Problem& problem);

/// Where a file's path holds this mark, an id shows everything after it, folders too. The spec
/// reader puts it into the paths of files that have the same name, to tell them apart.
constexpr std::string_view shown_path_mark = "/./";

}  // namespace textune
