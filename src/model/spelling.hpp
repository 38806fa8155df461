#pragma once

#include <span>
#include <string>
#include <string_view>

namespace textune {

/// Lower case, without underscores, hyphens and spaces: rowPitch and ROW_PITCH fold alike.
std::string folded(std::string_view name);
bool same_name(std::string_view a, std::string_view b);

/// The way out of an unknown name: `did you mean "x"?` where one is near, else `use a, b or c`.
std::string suggestion(std::string_view unknown, std::span<const std::string_view> known);

/// A user's text, quoted and cut short so that a message stays on one line.
std::string in_quotes(std::string_view text);

}  // namespace textune
