#pragma once

#include <string>
#include <string_view>

#include "model/problem.hpp"
#include "model/variant.hpp"

namespace textune {

/// Writes a variant as one line of JSON in the shape of a spec's `variant`. The first input's
/// method stands at the top level, and the other inputs' methods under "inputs".
std::string to_json_text(const Problem& problem, const Variant& variant);
Variant parse_variant(const Problem& problem, std::string_view text);

}  // namespace textune
