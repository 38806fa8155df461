#include "model/parameter_value.hpp"

#include <charconv>
#include <cmath>

namespace textune {

std::optional<double> ParameterValue::number() const {
  if (is_boolean()) return text == "true" ? 1 : 0;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

bool ParameterValue::is_integer() const {
  return number() && text.find_first_not_of("-0123456789") == std::string::npos;
}

std::string ParameterValue::macro() const {
  return !is_boolean() ? text : text == "true" ? "1" : "0";
}

// The spec admits no character in a word that JSON would have to escape.
std::string ParameterValue::json() const { return number() ? text : '"' + text + '"'; }

}  // namespace textune
