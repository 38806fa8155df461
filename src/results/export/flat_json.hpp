#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace textune {

struct FlatValue {
  std::string key;   ///< The path to the value, such as "image.format".
  std::string text;  ///< A JSON null has an empty text.
  bool is_text = false;
};

/// Lists a JSON object's leaves in order. A list of plain values becomes one text, such as
/// "1024x768" for an extent. In a list of objects, each object's "name" becomes part of the key.
std::vector<FlatValue> flattened(std::string_view json, const std::string& prefix = "");

}  // namespace textune
