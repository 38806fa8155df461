#include "codegen/isolation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codegen/tokens.hpp"

namespace textune {
namespace {

using Names = std::set<std::string_view>;
using Words = std::vector<std::string_view>;

/// Joins continued lines, and leaves out comments and what stands between quotes.
std::string bare_code(std::string text) {
  for (std::size_t at = 0; (at = text.find("\\\n", at)) != std::string::npos;) text.erase(at, 2);
  std::string code;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "/*") == 0) {
      at = std::min(text.find("*/", at + 2), text.size()) + 1;
      code += ' ';
    } else if (text.compare(at, 2, "//") == 0) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (const char quote = text[at]; quote == '"' || quote == '\'') {
      while (at + 1 < text.size() && text[at + 1] != '\n' && text[++at] != quote) {
        if (text[at] == '\\') ++at;
      }
    } else {
      code += text[at];
    }
  }
  return code;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// What the text's directives do, and its other tokens, of all branches alike.
struct Directives {
  Names macros;                  ///< The names that the text defines or undefines.
  Names tested;                  ///< The names that a condition depends on.
  bool reaches_further = false;  ///< Some directive may act beyond the text's end.
  Words code;

  void take_line(Words words) {
    std::erase_if(words, [](std::string_view word) { return is_among(word, {" ", "\t", "\r"}); });
    if (words.empty() || words[0] != "#") {
      code.insert(code.end(), words.begin(), words.end());
      return;
    }
    words.resize(std::max<std::size_t>(words.size(), 4), " ");
    if (is_among(words[1], {"define", "undef"})) macros.insert(words[2]);
    if (words[1].starts_with("if") || words[1] == "elif") tested.insert(words.begin(), words.end());
    const bool is_harmless = is_among(words[2], {"unroll", "nounroll"}) ||
                             is_among(words[3], {"loop", "diagnostic", "EXTENSION"});
    reaches_further |= words[1] == "include" || (words[1] == "pragma" && !is_harmless);
  }
};

/// The names that are declared outside all brackets, and the constants of enums there.
Names global_names(const Words& code) {
  Names names;
  int depth = 0;
  bool in_value = false;
  bool in_enum = false;
  for (std::size_t i = 1; i + 1 < code.size(); ++i) {
    const std::string_view word = code[i];
    depth += static_cast<int>(is_among(word, {"(", "[", "{"})) -
             static_cast<int>(is_among(word, {")", "]", "}"}));
    if (depth == 0 && is_among(word, {"=", ",", ";"})) in_value = word == "=";
    if (depth == 0 && is_among(word, {"enum", "}", ")", ";"})) in_enum = word == "enum";
    if (!is_identifier(word) || word.starts_with("__") || in_value ||
        is_among(word, {"struct", "union", "enum", "_Static_assert"}))
      continue;
    const bool is_constant = in_enum && depth == 1 && is_among(code[i - 1], {"{", ","});
    if (is_constant || (depth == 0 && is_among(code[i + 1], {"(", "[", "{", "=", ",", ";"})))
      names.insert(word);
  }
  return names;
}

}  // namespace

std::optional<std::string> isolated(const std::string& text, const std::string& name,
                                    const std::string& entry) {
  const std::string code = bare_code(text);
  Directives found{.code = {";"}};
  for (const std::string_view line : lines_of(code)) found.take_line(tokens_of(line));
  // A pragma's text is gone from `code`, so the harmless ones are counted in `text`.
  const auto count_in = [](std::string_view within, std::string_view word) {
    std::size_t count = 0;
    for (auto at = within.find(word); at != within.npos; at = within.find(word, at + 1)) ++count;
    return count;
  };
  const std::size_t harmless =
      count_in(text, "_Pragma(\"unroll") + count_in(text, "_Pragma(\"GCC error");
  if (found.reaches_further || count_in(code, "_Pragma") > harmless ||
      count_in(code, "overloadable") > 0)
    return {};

  Names renamed = global_names(found.code);
  std::erase_if(renamed, [&](std::string_view own) { return found.macros.contains(own); });
  if (!name.empty() && !renamed.contains(name)) return {};
  // Renaming makes a macro of a name, which a condition would notice.
  if (std::ranges::any_of(renamed,
                          [&](std::string_view own) { return found.tested.contains(own); }))
    return {};

  std::string before = "\n#pragma clang diagnostic push\n";
  std::string after = "\n\n#pragma clang diagnostic pop\n";
  found.macros.insert(renamed.begin(), renamed.end());
  for (const std::string_view macro : found.macros) {
    before += fmt::format("#pragma push_macro(\"{}\")\n", macro);
    after += fmt::format("#undef {0}\n#pragma pop_macro(\"{0}\")\n", macro);
  }
  // What looks like a function may be a macro of the prelude, which must stay.
  for (const std::string_view own : renamed) {
    before += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", own,
                          own == name ? entry : fmt::format("{}_{}", own, entry));
  }
  return before + text + after;
}

}  // namespace textune
