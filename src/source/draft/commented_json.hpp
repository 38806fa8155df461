#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace textune {

/// A text that starts so is a blank, which the user has yet to fill in.
constexpr std::string_view blank_mark = "<FILL IN";

/// A JSON value that is written for people to edit.
struct CommentedJson {
  std::string key;  ///< The key is empty for an item of a list.
  /// A value's JSON text. For an object or a list, it is "{" or "[".
  std::string json;
  std::string comment;  ///< This comes above the value, and may have several lines.
  std::vector<CommentedJson> children;

  /// Adds a member or an item, and returns it. The reference lasts until the next is added.
  CommentedJson& add(std::string child_key, std::string child_json, std::string child_comment = "");
  [[nodiscard]] std::string text() const;
};

/// The JSON text of a blank that says what belongs in it.
std::string blank(std::string_view what);

}  // namespace textune
