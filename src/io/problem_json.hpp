#pragma once

#include <string>
#include <string_view>

#include "model/problem.hpp"

namespace textune {

/// One line of JSON in the spec's shape, with defaults filled in.
std::string to_json_text(const Problem& problem);
/// The inverse. It opens no data file, unless the text is too old to say whether the data has
/// holes; a file that can't be read then has none.
Problem parse_problem(std::string_view text);

}  // namespace textune
