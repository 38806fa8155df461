#pragma once

#include <string>

#include "compare/comparison.hpp"

namespace textune {

/// Prints one line for each case, with the failures last, where a log's reader looks first.
std::string comparison_text(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
/// Leaves out the cases that stayed the same, to be short enough for a comment on a pull request.
std::string comparison_markdown(const Comparison& comparison);
std::string comparison_junit(const Comparison& comparison);

}  // namespace textune
