#pragma once

#include <string_view>
#include <vector>

namespace textune {

/// Splits C source into words, `//` comments and single characters, and drops nothing.
std::vector<std::string_view> tokens_of(std::string_view text);
bool is_identifier(std::string_view token);

/// Splits the text into lines, without their newlines.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace textune
