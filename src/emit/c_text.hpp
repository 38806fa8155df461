#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

// Names that come from users and drivers must stay text in generated code.
namespace textune {

/// A string literal. It is safe in a comment too, and in a raw string.
inline std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    // '?' may begin a trigraph, '*' end a comment, and '_' take part in the header's prefix.
    const bool plain =
        c >= ' ' && c <= '~' && std::string_view("\"\\?*").find(c) == std::string_view::npos &&
        !(c == '_' && (literal.ends_with("textune") || literal.ends_with("TEXTUNE")));
    literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + "\"";
}

}  // namespace textune
