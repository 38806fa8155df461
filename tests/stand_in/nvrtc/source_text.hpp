#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace stand_in {

/// Preprocessed source, and edits to it. Positions are those of the unedited text.
class SourceText {
 public:
  static constexpr auto none = std::string::npos;

  explicit SourceText(std::string text);

  [[nodiscard]] std::string_view text() const { return text_; }
  /// The text with blanks in place of its literals and line markers.
  [[nodiscard]] std::string_view code() const { return code_; }
  /// The text from `from` up to `to`, on one line and without line markers.
  [[nodiscard]] std::string one_line(std::size_t from, std::size_t to) const;

  [[nodiscard]] std::vector<std::size_t> places_of(std::string_view word, std::size_t from = 0,
                                                   std::size_t to = none) const;
  [[nodiscard]] bool has_any(std::initializer_list<std::string_view> words, std::size_t from,
                             std::size_t to) const;
  /// The first of `signs` that is not within brackets opened after `from`, or else the text's end.
  /// With `in_type`, angle brackets count too.
  [[nodiscard]] std::size_t find_outside(std::string_view signs, std::size_t from,
                                         bool in_type = false) const;
  /// One past the bracket that closes the one at `open`.
  [[nodiscard]] std::size_t past_match(std::size_t open) const;
  [[nodiscard]] std::size_t statement_start(std::size_t at) const;
  /// One past the last character before `end` that is not blank.
  [[nodiscard]] std::size_t trimmed(std::size_t end) const;
  /// The word that ends at `trimmed(end)`. It is empty if a sign stands there.
  [[nodiscard]] std::string_view word_before(std::size_t end) const;
  /// Moves `end` back over blanks, and over a template's arguments if there are any.
  [[nodiscard]] std::size_t before_arguments(std::size_t end) const;

  void insert(std::size_t at, const std::string& text) { insertions_[at] += text; }
  /// Keeps the line markers and line ends of what it replaces.
  void replace(std::size_t from, std::size_t to, const std::string& text);
  [[nodiscard]] std::string edited() const;

 private:
  std::string text_;
  std::string code_;
  std::map<std::size_t, std::string> insertions_;
  std::vector<std::pair<std::size_t, std::size_t>> removals_;
};

}  // namespace stand_in
