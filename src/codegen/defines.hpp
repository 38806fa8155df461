#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>
#include <string_view>

namespace textune {

/// The block of `#define` lines that specialises a kernel file.
class Defines {
 public:
  template <class Value>
  void set(std::string_view name, const Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      set(name, static_cast<int>(value));
    } else {
      text_ += fmt::format("#define {} {}\n", name, value);
    }
  }
  /// Defines NAME_X, NAME_Y or NAME_Z, for axis 0, 1 or 2.
  template <class Value>
  void set(std::string_view name, int axis, const Value& value) {
    set(fmt::format("{}_{}", name, "XYZ"[axis]), value);
  }
  void alias(std::string_view name, std::string_view type) {
    text_ += fmt::format("typedef {} {};\n", type, name);
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Writes a C literal that reads back exactly. A float gets its suffix, without which it would
/// bring f64 arithmetic into the kernel.
inline std::string float_literal(double value, bool double_precision = false) {
  const auto single = static_cast<float>(value);
  if (std::isnan(value)) return "(0.0f / 0.0f)";
  if (std::isinf(double_precision ? value : single))
    return value < 0 ? "(-1.0f / 0.0f)" : "(1.0f / 0.0f)";
  std::string text = double_precision ? fmt::format("{}", value) : fmt::format("{}", single);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return double_precision ? text : text + "f";
}

inline std::string in_capitals(std::string_view name) {
  std::string text(name);
  std::ranges::transform(text, text.begin(),
                         [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return text;
}

}  // namespace textune
