#pragma once

#include <string>

#include "compare/comparison.hpp"

namespace textune {

/// A line a case, with the failures last, where a log's reader looks first.
std::string comparison_text(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
/// Short enough for a pull request's comment: it leaves out the cases that stayed the same.
std::string comparison_markdown(const Comparison& comparison);
std::string comparison_junit(const Comparison& comparison);

}  // namespace textune
