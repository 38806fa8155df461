#include "stand_in/nvrtc/source_text.hpp"

#include <algorithm>
#include <cctype>

namespace stand_in {
namespace {

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// One past the literal or the line marker that starts at `at`.
std::size_t past_literal(const std::string& text, std::size_t at) {
  if (text[at] == '#') return text.find('\n', at);
  if (text[at] == '"' && at > 0 && text[at - 1] == 'R') {
    const std::string end = ")" + text.substr(at + 1, text.find('(', at) - at - 1) + "\"";
    return std::min(text.find(end, at), text.size()) + end.size();
  }
  std::size_t end = at + 1;
  while (end < text.size() && text[end] != text[at] && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

}  // namespace

SourceText::SourceText(std::string text) : text_(std::move(text)), code_(text_) {
  for (std::size_t at = 0; (at = text_.find_first_of("#\"'", at)) != none;) {
    const bool separates_digits = text_[at] == '\'' && at > 0 &&
                                  std::isxdigit(text_[at - 1]) != 0 &&
                                  std::isdigit(word_before(at).front()) != 0;
    const auto end = separates_digits ? at + 1 : std::min(past_literal(text_, at), text_.size());
    if (!separates_digits) code_.replace(at, end - at, end - at, ' ');
    at = end;
  }
}

std::string SourceText::one_line(std::size_t from, std::size_t to) const {
  std::string line = text_.substr(from, to - from);
  for (std::size_t at = 0; (at = line.find("\n#", at)) != none;)
    line.erase(at, line.find('\n', at + 1) - at);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::vector<std::size_t> SourceText::places_of(std::string_view word, std::size_t from,
                                               std::size_t to) const {
  const std::string_view part = code().substr(0, to);
  std::vector<std::size_t> places;
  for (auto at = part.find(word, from); at != none; at = part.find(word, at + 1)) {
    if ((at == 0 || !in_word(code_[at - 1])) && !in_word(code_[at + word.size()]))
      places.push_back(at);
  }
  return places;
}

bool SourceText::has_any(std::initializer_list<std::string_view> words, std::size_t from,
                         std::size_t to) const {
  return std::ranges::any_of(words, [&](auto word) { return !places_of(word, from, to).empty(); });
}

std::size_t SourceText::find_outside(std::string_view signs, std::size_t from, bool in_type) const {
  int angles = 0;
  for (std::size_t at = from; at < code_.size(); ++at) {
    const char c = code_[at];
    if ((angles <= 0 || c == ')' || c == ';') && signs.find(c) != none) return at;
    if (in_type) angles += static_cast<int>(c == '<') - static_cast<int>(c == '>');
    if (c == '(' || c == '[' || c == '{') at = past_match(at) - 1;
  }
  return code_.size();
}

std::size_t SourceText::past_match(std::size_t open) const {
  int depth = 0;
  for (auto at = open; (at = code_.find_first_of("([{}])", at)) != none; ++at) {
    depth += code_[at] == '(' || code_[at] == '[' || code_[at] == '{' ? 1 : -1;
    if (depth == 0) return at + 1;
  }
  return code_.size();
}

std::size_t SourceText::statement_start(std::size_t at) const {
  return code_.find_last_of(";{}", at) + 1;
}

std::size_t SourceText::trimmed(std::size_t end) const {
  return code().substr(0, end).find_last_not_of(" \t\n") + 1;
}

std::string_view SourceText::word_before(std::size_t end) const {
  end = trimmed(end);
  std::size_t start = end;
  while (start > 0 && in_word(code_[start - 1])) --start;
  return code().substr(start, end - start);
}

std::size_t SourceText::before_arguments(std::size_t end) const {
  end = trimmed(end);
  if (end == 0 || code_[end - 1] != '>') return end;
  for (int depth = 0; end-- > 0;) {
    depth += static_cast<int>(code_[end] == '>') - static_cast<int>(code_[end] == '<');
    if (depth == 0) return trimmed(end);
  }
  return 0;
}

void SourceText::replace(std::size_t from, std::size_t to, const std::string& text) {
  insert(from, text);
  removals_.emplace_back(from, to);
}

std::string SourceText::edited() const {
  std::string kept = text_;
  for (const auto& [from, to] : removals_) {
    for (auto at = from; at < to; ++at) {
      if (kept[at] == '#' && kept[at - 1] == '\n') at = kept.find('\n', at);
      if (kept[at] != '\n') kept[at] = ' ';
    }
  }
  std::string result;
  std::size_t done = 0;
  for (const auto& [at, text] : insertions_) {
    result.append(kept, done, at - done).append(text);
    done = at;
  }
  return result.append(kept, done);
}

}  // namespace stand_in
