#include "stand_in/nvrtc/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace stand_in {
namespace {

constexpr auto none = std::string::npos;

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t find_word(const std::string& text, std::string_view word, std::size_t from) {
  for (auto at = text.find(word, from); at != none; at = text.find(word, at + 1)) {
    if ((at == 0 || !in_word(text[at - 1])) && !in_word(text[at + word.size()])) return at;
  }
  return none;
}

/// One past the bracket that closes the one at `open`.
std::size_t past_match(const std::string& text, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    if (text[at] == '"') at = std::min(text.find('"', at + 1), text.size() - 1);
    if (text[at] == '(' || text[at] == '{') ++depth;
    if ((text[at] == ')' || text[at] == '}') && --depth == 0) return at + 1;
  }
  return text.size();
}

std::string word_before(const std::string& text, std::size_t end) {
  end = text.find_last_not_of(" \n", std::min(end, text.size()) - 1) + 1;
  std::size_t start = end;
  while (start > 0 && in_word(text[start - 1])) --start;
  return text.substr(start, end - start);
}

std::size_t statement_start(const std::string& text, std::size_t at) {
  return text.find_last_of(";{}", at) + 1;
}

/// Removes `keyword(...)` from text[from, to), and returns what stood in the brackets.
std::string take_bracketed(std::string& text, std::string_view keyword, std::size_t from,
                           std::size_t to) {
  const auto at = text.substr(from, to - from).find(keyword);
  if (at == none) return {};
  const auto open = text.find('(', from + at);
  const auto end = past_match(text, open);
  std::string inside = text.substr(open + 1, end - open - 2);
  for (auto i = from + at; i < end; ++i) text[i] = text[i] == '\n' ? '\n' : ' ';
  return inside;
}

void rewrite_kernels(std::string& text, bool whole_program) {
  constexpr std::string_view keyword = "__global__";
  for (std::size_t at = 0; (at = find_word(text, keyword, at)) != none;) {
    text.replace(at, keyword.size(), keyword.size(), ' ');
    const auto start = statement_start(text, at);
    const auto body = text.find_first_of("{;", at);
    if (body == none) return;
    const std::string bounds = take_bracketed(text, "__launch_bounds__", start, body);
    if (text[body] == ';' || find_word(text.substr(start, at - start), "template", 0) != none)
      continue;
    const std::string name = word_before(text, text.find('(', at));
    const auto kernel =
        fmt::format("stand_in::describe({}{}{})", name, bounds.empty() ? "" : ", ", bounds);
    text.insert(
        past_match(text, body),
        whole_program
            ? fmt::format(" static const bool {0}_known = stand_in::register_kernel(\"{0}\", {1});",
                          name, kernel)
            : fmt::format(" extern \"C\" stand_in::Kernel stand_in_kernel_{}() {{ return {}; }}",
                          name, kernel));
  }
}

void rewrite_shared(std::string& text) {
  constexpr std::string_view keyword = "__shared__";
  for (std::size_t at = 0; (at = find_word(text, keyword, at)) != none;) {
    const auto start = statement_start(text, at);
    const bool is_static = find_word(text.substr(start, at - start), "static", 0) != none;
    text.replace(at, keyword.size(), "");
    if (!is_static) text.insert(at, "static");
    text.insert(text.find(';', at) + 1,
                fmt::format(" const bool {0}_claimed = stand_in::claim_shared(&{0}, sizeof {0});",
                            word_before(text, text.find_first_of("[,;", at))));
  }
}

// One section for them all lets the driver add up their sizes.
void rewrite_constants(std::string& text, bool whole_program) {
  constexpr std::string_view keyword = "__constant__";
  for (std::size_t at = 0; (at = find_word(text, keyword, at)) != none;) {
    const auto start = statement_start(text, at);
    if (whole_program) {
      text.insert(
          text.find(';', at) + 1,
          fmt::format(" static const bool {0}_known = stand_in::register_symbol(&{0}, sizeof {0});",
                      word_before(text, text.find_first_of("[=;", at))));
    }
    const bool read_only =
        find_word(text.substr(start, text.find_first_of("=;", at) - start), "const", 0) != none;
    text.replace(at, keyword.size(),
                 read_only ? "" : "__attribute__((section(\"stand_in_constant\")))");
  }
}

void rewrite_launches(std::string& text) {
  for (std::size_t at = 0; (at = text.find("<<<", at + 1)) != none;) {
    if (word_before(text, at) == "operator") continue;
    text.replace(text.find(">>>", at), 3, ")");
    text.replace(at, 3, " | stand_in::chevrons(");
  }
}

void rewrite_assembly(std::string& text) {
  for (std::size_t at = 0; (at = find_word(text, "asm", at)) != none; ++at) {
    if (text[at + 3] != ' ' && text[at + 3] != '(') continue;  // A header's folder.
    const auto end = past_match(text, text.find('(', at));
    std::string statement = text.substr(at, end - at);
    const auto lines = std::ranges::count(statement, '\n');
    const bool widens = statement.find("\"cvt.f32.f16 %0, %1;\"") != none;
    const bool narrows = statement.find("\"cvt.rn.f16.f32 %0, %1;\"") != none;
    const auto result =
        take_bracketed(statement, widens ? "\"=f\"" : "\"=h\"", 0, statement.size());
    const auto operand = take_bracketed(statement, widens ? "\"h\"" : "\"f\"", 0, statement.size());
    const std::string replacement =
        widens || narrows
            ? fmt::format("{} = stand_in_{}({})", result,
                          widens ? "half_to_float" : "float_to_half", operand)
            : "static_assert(false, \"the stand-in knows no inline PTX but the half conversions\")";
    text.replace(at, end - at, replacement + std::string(lines, '\n'));
  }
}

}  // namespace

std::string rewrite_for_host(std::string source, bool whole_program) {
  rewrite_assembly(source);
  rewrite_shared(source);
  rewrite_constants(source, whole_program);
  rewrite_kernels(source, whole_program);
  if (whole_program) rewrite_launches(source);
  return source;
}

}  // namespace stand_in
