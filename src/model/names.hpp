#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

/// Declares a scoped enum, and `names_of(Enum)`: its names as specs spell them, in order. An enum
/// with names that are not identifiers, such as "1d", defines `names_of` itself.
#define TEXTUNE_NAMED_ENUM(Enum, ...)                                                              \
  enum class Enum { __VA_ARGS__ };                                                                 \
  constexpr auto names_of(Enum) {                                                                  \
    constexpr auto names = textune::split_names<textune::count_names(#__VA_ARGS__)>(#__VA_ARGS__); \
    return names;                                                                                  \
  }

namespace textune {

constexpr std::size_t count_names(std::string_view list) {
  std::size_t count = 1;
  for (const char letter : list) count += letter == ',' ? 1 : 0;
  return count;
}

/// Cuts "wrap, clamp" into "wrap" and "clamp".
template <std::size_t Count>
constexpr std::array<std::string_view, Count> split_names(std::string_view list) {
  std::array<std::string_view, Count> names;
  for (std::string_view& name : names) {
    list.remove_prefix(list.find_first_not_of(", "));
    name = list.substr(0, list.find_first_of(", "));
    list.remove_prefix(name.size());
  }
  return names;
}

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(Enum{})[static_cast<std::size_t>(value)];
}

template <class Enum>
std::vector<Enum> all_of() {
  std::vector<Enum> values;
  for (std::size_t i = 0; i < names_of(Enum{}).size(); ++i) values.push_back(static_cast<Enum>(i));
  return values;
}

template <class Enum>
std::optional<Enum> from_name(std::string_view name) {
  constexpr auto names = names_of(Enum{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace textune
