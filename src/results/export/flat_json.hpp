#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace textune {

struct FlatValue {
  std::string key;   ///< "image.format"
  std::string text;  ///< Empty for null.
  bool is_text = false;
};

/// An object's leaves, in order. A list of plain values becomes one text, such as "1024x768" for an
/// extent, and a list of objects goes by their names.
std::vector<FlatValue> flattened(std::string_view json, const std::string& prefix = "");

}  // namespace textune
