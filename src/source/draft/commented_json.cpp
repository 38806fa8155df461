#include "source/draft/commented_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "data/json_text.hpp"

namespace textune {
namespace {

constexpr std::size_t draft_columns = 100;

bool is_container(const CommentedJson& value) { return value.json == "{" || value.json == "["; }

bool has_inner_comment(const CommentedJson& value) {
  return std::ranges::any_of(value.children, [](const CommentedJson& child) {
    return !child.comment.empty() || has_inner_comment(child);
  });
}

std::string opening_of(const CommentedJson& value) {
  return (value.key.empty() ? "" : json_quoted(value.key) + ": ") + value.json;
}

std::string on_one_line(const CommentedJson& value) {
  std::string text = opening_of(value);
  for (const CommentedJson& child : value.children)
    text += (&child == value.children.data() ? "" : ", ") + on_one_line(child);
  return is_container(value) ? text + (value.json == "{" ? "}" : "]") : text;
}

/// A file's name may hold a line end, so every line of a comment is marked here.
std::string comment_lines(std::string comment, const std::string& indent) {
  std::ranges::replace(comment, '\r', '\n');
  std::string text;
  std::istringstream paragraphs(comment);
  for (std::string rest; std::getline(paragraphs, rest);) {
    const std::size_t room =
        std::max<std::size_t>(draft_columns - std::min(draft_columns, indent.size() + 3), 40);
    while (!rest.empty()) {
      const std::size_t end =
          rest.size() <= room ? rest.size() : std::min(rest.rfind(' ', room), rest.find(' ', room));
      text += fmt::format("{}// {}\n", indent, rest.substr(0, end));
      rest.erase(0, end == std::string::npos ? end : end + 1);
    }
  }
  return text;
}

std::string indented(const CommentedJson& value, const std::string& indent) {
  std::string text = comment_lines(value.comment, indent) + indent;
  const std::string line = on_one_line(value);
  if (!is_container(value) ||
      (!has_inner_comment(value) && indent.size() + line.size() < draft_columns))
    return text + line;
  text += opening_of(value);
  for (const CommentedJson& child : value.children)
    text += (&child == value.children.data() ? "\n" : ",\n") + indented(child, indent + "  ");
  return fmt::format("{}\n{}{}", text, indent, value.json == "{" ? '}' : ']');
}

}  // namespace

CommentedJson& CommentedJson::add(std::string child_key, std::string child_json,
                                  std::string child_comment) {
  children.push_back({std::move(child_key), std::move(child_json), std::move(child_comment)});
  return children.back();
}

std::string CommentedJson::text() const { return indented(*this, "") + "\n"; }

std::string blank(std::string_view what) {
  return json_quoted(fmt::format("{}: {}>", blank_mark, what));
}

}  // namespace textune
