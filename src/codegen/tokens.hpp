#pragma once

#include <string_view>
#include <vector>

namespace textune {

/// C source in pieces that join up to the whole again: words, comments, and single characters.
std::vector<std::string_view> tokens_of(std::string_view text);
bool is_identifier(std::string_view token);

/// Without their ends.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace textune
