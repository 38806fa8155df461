#include "codegen/tokens.hpp"

#include <algorithm>

namespace textune {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start + 1;
    if (text.substr(start, 2) == "//") {
      end = std::min(text.find('\n', start), text.size());
    } else if (is_word(text[start])) {
      const bool number = is_digit(text[start]);
      while (end < text.size() && (is_word(text[end]) || (number && text[end] == '.'))) ++end;
    }
    tokens.push_back(text.substr(start, end - start));
    start = end;
  }
  return tokens;
}

bool is_identifier(std::string_view token) { return is_word(token[0]) && !is_digit(token[0]); }

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

}  // namespace textune
