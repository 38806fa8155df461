#pragma once

#include <map>
#include <optional>
#include <string>

namespace textune {

/// A value of one of the kernel's tunable parameters, as a spec spells it: 8, 0.5, true or float.
struct ParameterValue {
  std::string text;
  bool operator==(const ParameterValue&) const = default;

  [[nodiscard]] bool is_boolean() const { return text == "true" || text == "false"; }
  /// The value in an expression, where true is 1. A word has none.
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] bool is_integer() const;
  /// What the parameter's macro stands for. A boolean is 1 or 0, which `#if` takes in C too.
  [[nodiscard]] std::string macro() const;
  [[nodiscard]] std::string json() const;
};

using ParameterValues = std::map<std::string, ParameterValue>;

}  // namespace textune
