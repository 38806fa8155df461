#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace textune {

/// Bytes that aren't UTF-8 become U+FFFD.
std::string json_quoted(std::string_view text);
void append_json_quoted(std::string& line, std::string_view text);
/// NaN and the infinities become "null".
std::string json_number(double value);

/// Writes a JSON object with its keys in the order given.
struct JsonMembers {
  std::vector<std::string> members;  ///< Each as `"key":value`.

  JsonMembers& raw(std::string_view key, std::string_view json) {
    members.push_back(fmt::format("{}:{}", json_quoted(key), json));
    return *this;
  }
  JsonMembers& text(std::string_view key, std::string_view value) {
    return raw(key, json_quoted(value));
  }
  template <class Value>
  JsonMembers& plain(std::string_view key, const Value& value) {
    return raw(key, fmt::format("{}", value));
  }
  template <class Value>
  JsonMembers& plain(std::string_view key, const std::optional<Value>& value) {
    return value ? plain(key, *value) : raw(key, "null");
  }
  template <class Values>
  JsonMembers& list(std::string_view key, const Values& values) {
    return raw(key, fmt::format("[{}]", fmt::join(values, ",")));
  }
  [[nodiscard]] std::string object() const {
    return fmt::format("{{{}}}", fmt::join(members, ","));
  }
};

}  // namespace textune
