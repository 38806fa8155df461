#pragma once

#include <span>
#include <string>
#include <string_view>

namespace textune {

/// Puts a name in lower case and drops its underscores, hyphens and spaces, so that rowPitch and
/// ROW_PITCH match.
std::string folded(std::string_view name);
bool same_name(std::string_view a, std::string_view b);

/// Advice for an unknown name: `did you mean "x"?` where one is close, else `use a, b or c`.
std::string suggestion(std::string_view unknown, std::span<const std::string_view> known);

/// A user's text, quoted and cut short so that a message stays on one line.
std::string in_quotes(std::string_view text);

}  // namespace textune
