#include "source/token_span.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

namespace textune {
namespace {

bool opens_bracket(std::string_view text) { return is_among(text, {"(", "[", "{"}); }
bool closes_bracket(std::string_view text) { return is_among(text, {")", "]", "}"}); }

std::optional<std::int64_t> literal_value(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  char* end = nullptr;
  const std::int64_t value = std::strtoll(text.c_str(), &end, 0);
  const bool is_whole = std::string_view(end).find_first_not_of("uUlL") == std::string::npos;
  return end != text.c_str() && is_whole ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> binary_value(std::string_view sign, std::int64_t a, std::int64_t b) {
  // No array or block is this large, and smaller operands can't overflow.
  constexpr std::int64_t limit = std::int64_t{1} << 31;
  if (a > limit || a < -limit || b > limit || b < -limit) return {};
  if (is_among(sign, {"/", "%"}) && b == 0) return {};
  if (is_among(sign, {"<<", ">>"}) && (b < 0 || b > 31)) return {};
  if (is_among(sign, {"<<", ">>"})) return sign == "<<" ? a << b : a >> b;
  if (is_among(sign, {"/", "%"})) return sign == "/" ? a / b : a % b;
  const std::map<std::string_view, std::int64_t> results{{"*", a * b}, {"+", a + b}, {"-", a - b},
                                                         {"&", a & b}, {"^", a ^ b}, {"|", a | b}};
  return results.at(sign);
}

}  // namespace

std::string_view text_at(TokenSpan tokens, std::size_t i) {
  return i < tokens.size() ? std::string_view(tokens[i].text) : std::string_view();
}

bool is_name(std::string_view text) {
  return !text.empty() && !text.ends_with('"') &&
         (std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_');
}

bool is_among(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool has_token(TokenSpan tokens, std::string_view text) {
  return std::ranges::find(tokens, text, &SourceToken::text) != tokens.end();
}

TokenSpan between(TokenSpan tokens, std::size_t first, std::size_t last) {
  last = std::min(last, tokens.size());
  first = std::min(first, last);
  return tokens.subspan(first, last - first);
}

std::size_t closing_bracket(TokenSpan tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    if (tokens[i].text.size() != 1) continue;
    if (opens_bracket(tokens[i].text)) ++depth;
    if (closes_bracket(tokens[i].text) && --depth == 0) return i;
  }
  return tokens.size();
}

std::optional<std::size_t> closing_angle(TokenSpan tokens, std::size_t open) {
  if (text_at(tokens, open) != "<") return {};
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    const std::string& text = tokens[i].text;
    if (is_among(text, {";", "{", "||", "?"}) || closes_bracket(text)) return {};
    if (opens_bracket(text)) i = closing_bracket(tokens, i);
    depth += text == "<" ? 1 : text == ">" ? -1 : text == ">>" ? -2 : 0;
    if (depth <= 0) return i;
  }
  return {};
}

std::size_t after_group(TokenSpan tokens, std::size_t i) {
  if (opens_bracket(text_at(tokens, i))) return closing_bracket(tokens, i) + 1;
  const std::string_view before = text_at(tokens, i - 1);
  if (!is_name(before) || before == "operator") return i + 1;
  return closing_angle(tokens, i).value_or(i) + 1;
}

std::size_t find_outside_brackets(TokenSpan tokens, std::string_view text) {
  std::size_t i = 0;
  while (i < tokens.size() && tokens[i].text != text) i = after_group(tokens, i);
  return std::min(i, tokens.size());
}

TokenSpan inside_brackets(TokenSpan tokens, std::size_t open) {
  if (const auto close = closing_angle(tokens, open)) {
    // A >> may also close a template within the last argument.
    const bool is_shared =
        tokens[*close].text == ">>" && has_token(between(tokens, open + 1, *close), "<");
    return between(tokens, open + 1, *close + (is_shared ? 1 : 0));
  }
  return between(tokens, open + 1, closing_bracket(tokens, open));
}

std::vector<TokenSpan> list_items(TokenSpan tokens) {
  std::vector<TokenSpan> items;
  while (!tokens.empty()) {
    const std::size_t comma = find_outside_brackets(tokens, ",");
    items.push_back(tokens.first(comma));
    tokens = between(tokens, comma + 1, tokens.size());
  }
  return items;
}

TokenSpan without_parentheses(TokenSpan tokens) {
  while (text_at(tokens, 0) == "(" && closing_bracket(tokens, 0) + 1 == tokens.size())
    tokens = between(tokens, 1, tokens.size() - 1);
  return tokens;
}

bool is_attribute(std::string_view name) {
  return is_among(name, {"__attribute__", "__attribute", "__launch_bounds__", "__align__",
                         "__builtin_align__", "alignas", "_Alignas", "__declspec", "noexcept",
                         "throw", "__cluster_dims__", "__maxnreg__", "__block_size__", "decltype",
                         "requires", "__kernel_exec", "kernel_exec", "MAX_THREADS"});
}

std::vector<TokenSpan> arguments_of(TokenSpan tokens, std::string_view name) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == name && text_at(tokens, i + 1) == "(")
      return list_items(inside_brackets(tokens, i + 1));
  }
  return {};
}

std::string spelled(TokenSpan tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view before = text_at(tokens, i - 1);
    const std::string& word = tokens[i].text;
    const bool is_tight = i == 0 || is_among(before, {"(", "[", "::", "."}) ||
                          is_among(word, {",", ")", "[", "]", "."}) ||
                          (is_name(before) && is_among(word, {"::", "*", "&"}));
    text += (is_tight ? "" : " ") + word;
  }
  return text;
}

std::string place_of(const SourceToken& token) {
  return token.file == nullptr ? "kernel.options" : fmt::format("{}:{}", *token.file, token.line);
}

std::optional<std::int64_t> constant_value(TokenSpan tokens, const NameValues& value_of) {
  tokens = without_parentheses(tokens);
  constexpr std::size_t longest = 500;
  if (tokens.empty() || tokens.size() > longest) return {};
  if (tokens.size() == 1) {
    const std::optional<std::int64_t> literal = literal_value(tokens[0].text);
    return literal || !is_name(tokens[0].text) ? literal : value_of(tokens[0].text);
  }
  // The expression is cut at the last of its loosest operators.
  static const std::map<std::string_view, int> looseness{{"*", 1}, {"/", 1},  {"%", 1},  {"+", 2},
                                                         {"-", 2}, {"<<", 3}, {">>", 3}, {"&", 4},
                                                         {"^", 5}, {"|", 6}};
  std::size_t cut = 0;
  for (std::size_t i = 0; i < tokens.size(); i = after_group(tokens, i)) {
    if (tokens[i].text == "?") return {};
    const auto sign = looseness.find(tokens[i].text);
    if (sign == looseness.end() || i == 0 || looseness.contains(tokens[i - 1].text)) continue;
    if (cut == 0 || sign->second >= looseness.at(tokens[cut].text)) cut = i;
  }
  const auto right = constant_value(tokens.subspan(cut + 1), value_of);
  if (cut > 0) {
    const auto left = constant_value(tokens.first(cut), value_of);
    return left && right ? binary_value(tokens[cut].text, *left, *right) : std::nullopt;
  }
  if (right && is_among(tokens[0].text, {"+", "-"})) return binary_value(tokens[0].text, 0, *right);
  const bool is_cast = tokens[0].text == "(" && text_at(tokens, 2) == ")" &&
                       is_among(tokens[1].text, {"int", "uint", "unsigned", "size_t", "sampler_t"});
  return is_cast ? constant_value(tokens.subspan(3), value_of) : std::nullopt;
}

}  // namespace textune
