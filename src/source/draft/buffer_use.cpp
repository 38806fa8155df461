#include <set>

#include "source/draft/drafting.hpp"

namespace textune {
namespace {

class UseFinder {
 public:
  explicit UseFinder(const Outline& outline) : outline_(outline) {}

  BufferUse result;

  void follow(const OutlinedFunction& function, const std::string& name) {
    if (!followed_.emplace(&function, name).second) return;
    const TokenSpan body = function.body;
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (body[i].text != name) continue;
      std::size_t start = i;
      while (!is_among(text_at(body, start - 1), {";", "{", "}", ""})) --start;
      note_mention(function, between(body, start, body.size()), i - start);
    }
  }

 private:
  /// The position of the innermost parenthesis that is open at `at`, or else `at`.
  static std::size_t enclosing(TokenSpan statement, std::size_t at) {
    for (std::size_t i = at; i-- > 0;) {
      if (statement[i].text == "(" && closing_bracket(statement, i) > at) return i;
    }
    return at;
  }

  void note_mention(const OutlinedFunction& function, TokenSpan statement, std::size_t at) {
    // The mention grows by the casts and sums around it, up to where it is read or written.
    bool is_element = false;
    std::size_t first = at;
    std::size_t next = at + 1;
    for (;;) {
      for (; is_among(text_at(statement, next), {"[", ".", "->"}); is_element = true) {
        if (statement[next].text == "[")
          result.subscripts.push_back(spelled(inside_brackets(statement, next)));
        next = statement[next].text == "[" ? after_group(statement, next) : next + 2;
      }
      while (is_among(text_at(statement, first - 1), {".", "->"}) && first >= 2) first -= 2;
      const std::string_view sign = text_at(statement, first - 1);
      const std::string_view ahead = text_at(statement, first - 2);
      if (sign == "&") is_element = false;
      if (sign == "*" && is_name(ahead) && !is_among(ahead, {"else", "return"}) && !is_element)
        return;
      is_element = is_element || sign == "*";
      const std::size_t open = enclosing(statement, first);
      const std::string_view caller = text_at(statement, open - 1);
      if (is_element || open == first || is_among(caller, {"if", "while", "for"})) break;
      if (is_name(caller)) return note_argument(statement, open, at);
      next = closing_bracket(statement, open) + 1;
      first = open;
      // The star of *(T*)(…) or *reinterpret_cast<T*>(…) stands before the cast.
      if (is_among(caller, {")", ">"})) {
        while (first > 0 && !is_among(statement[first].text, {"<"}) &&
               !(first < open && statement[first].text == "("))
          --first;
        first -= statement[first].text == "<" && first > 0 ? 1 : 0;
      }
    }
    const std::string_view after = text_at(statement, next);
    if (is_element) {
      const bool updates = is_among(after, {"+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--"});
      result.is_written = result.is_written || updates || after == "=";
      result.is_read = result.is_read || after != "=";
    } else if (const std::size_t equals = find_outside_brackets(statement, "=");
               equals > 0 && equals < at) {
      follow(function, statement[equals - 1].text);
    }
  }

  void note_argument(TokenSpan statement, std::size_t open, std::size_t at) {
    const std::string& callee = statement[open - 1].text;
    const auto helpers = outline_.definitions_of(callee);
    const std::size_t position = list_items(between(statement, open + 1, at + 1)).size() - 1;
    for (const OutlinedFunction* helper : helpers) {
      if (position < helper->parameters.size()) follow(*helper, helper->parameters[position].name);
    }
    if (!helpers.empty()) return;
    const bool stores = callee.starts_with("vstore") || callee.starts_with("__st");
    result.is_written = result.is_written || stores || callee.starts_with("atom");
    result.is_read = result.is_read || !stores;
  }

  const Outline& outline_;
  std::set<std::pair<const OutlinedFunction*, std::string>> followed_;
};

}  // namespace

BufferUse buffer_use(const Drafting& drafting, const std::string& name) {
  UseFinder finder(drafting.file.outline);
  finder.follow(drafting.entry, name);
  return finder.result;
}

}  // namespace textune
