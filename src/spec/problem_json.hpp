#pragma once

#include <string>
#include <string_view>

#include "model/problem.hpp"

namespace textune {

/// Writes a problem as one line of JSON in the spec's shape, with defaults filled in. Keys that
/// version 0.1 lacks are written only where they matter, since `paired` may send the text to a
/// worker of that version.
std::string to_json_text(const Problem& problem);
/// Reads what `to_json_text` wrote. It opens data files only to look for NaN and infinities, and
/// only if they hold floats and the text has no `skip_zero_weights`. A missing file is no error.
Problem parse_problem(std::string_view text);

}  // namespace textune
