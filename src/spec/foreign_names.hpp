#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "model/spelling.hpp"
#include "spec/field.hpp"

// Lets a spec use names that users know from CUDA, OpenCL, OpenGL, NumPy and OpenCV. The tables
// hold each name as `folded` returns it.
namespace textune {

/// Folds the name, and removes the first of the prefixes that it starts with.
inline std::string without_prefix(std::string_view name,
                                  std::initializer_list<std::string_view> prefixes) {
  std::string plain = folded(name);
  for (const std::string_view prefix : prefixes) {
    if (plain.starts_with(prefix)) return plain.substr(prefix.size());
  }
  return plain;
}

template <class Value>
using ForeignNames = std::initializer_list<std::pair<std::string_view, Value>>;

template <class Value>
std::optional<Value> find_foreign(std::string_view name, ForeignNames<Value> table) {
  for (const auto& [foreign, value] : table) {
    if (foreign == name) return value;
  }
  return std::nullopt;
}

/// Reads an enum by its own name or by one in the table. Either may follow one of the prefixes.
template <class Enum>
Enum read_named(const Field& field, std::initializer_list<std::string_view> prefixes,
                ForeignNames<Enum> table) {
  const std::string name = without_prefix(field.text(), prefixes);
  if (const auto own = from_name<Enum>(name)) return *own;
  const auto foreign = find_foreign(name, table);
  return foreign ? *foreign : field.choice<Enum>();
}

}  // namespace textune
