#pragma once

#include <string>
#include <string_view>

#include "model/problem.hpp"

namespace textune {

/// One line of JSON in the spec's shape, with defaults filled in. Keys that version 0.1 lacks are
/// written only where they matter, since `paired` may send the text to such a build's worker.
std::string to_json_text(const Problem& problem);
/// The inverse. It opens data files only to look for holes, where they hold floats and the text has
/// no `skip_zero_weights`. A file that can't be read has none.
Problem parse_problem(std::string_view text);

}  // namespace textune
