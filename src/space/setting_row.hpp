#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "model/problem.hpp"

// The columns of the table in setting_table.hpp, and the three ways to make a row.
namespace textune {

/// An object of a spec whose keys are fixed. `inputs` holds an `input` under each name.
enum class Section { spec, inputs, input, image, sampler, pattern, output };
constexpr auto section_names =
    std::to_array<std::string_view>({"", "inputs", "", "image", "sampler", "pattern", "output"});

/// A `special` value must have a reader of its own in spec/values.cpp, and any other may.
enum class ValueKind { boolean, integer, number, choice, text, special };
enum class OutOfRange { refused, clamped_with_warning, clamped };

struct SettingRow {
  std::string_view aliases;  ///< These are the names that other APIs use, separated by spaces.
  std::optional<double> lowest;
  std::optional<double> highest;
  OutOfRange out_of_range = OutOfRange::refused;
  /// Where this returns false, a sampler's setting can't change a result, and ids leave it out.
  bool (*matters)(const Problem&, const Input&) = nullptr;
  /// A spec that gives this sampler setting and no pattern gets this one, "warp" or "footprint".
  std::string_view shown_by;
  bool in_constraints = true;
  /// The entry of the schema's `$defs` that describes the value, where its kind says too little.
  std::string_view schema;
  std::string_view flag;
  bool flag_leads = false;  ///< Whether --help lists the flag before the others of its section.
  std::string_view help;    ///< The flag and the schema both show this text.

  // The functions below fill in the rest, from the path and the value's type.
  std::string_view path;
  Section section = Section::spec;
  std::string_view name;
  ValueKind kind = ValueKind::special;
  std::span<const std::string_view> choices;
};

/// A key whose value has its own reader, and which code handles by its path.
constexpr SettingRow special_row(std::string_view path, SettingRow row) {
  const std::size_t dot = path.find('.');
  const std::string_view section = dot == std::string_view::npos ? "" : path.substr(0, dot);
  row.path = path;
  row.section =
      static_cast<Section>(std::ranges::find(section_names, section) - section_names.begin());
  row.name = section.empty() ? path : path.substr(dot + 1);
  return row;
}

template <class Value>
constexpr bool is_optional = false;
template <class Value>
inline constexpr bool is_optional<std::optional<Value>> = true;

/// Whether a value holds one mode for each axis.
template <class Value>
constexpr bool is_axis_modes = false;
template <class Enum>
inline constexpr bool is_axis_modes<std::array<Enum, 3>> = std::is_enum_v<Enum>;

template <class Enum>
inline constexpr auto choices_of = names_of(Enum{});

/// A key that is read as its type and range say, and which code then handles by its path.
template <class Value>
constexpr SettingRow plain_row(std::string_view path, SettingRow row) {
  if constexpr (is_optional<Value>) {
    return plain_row<typename Value::value_type>(path, row);
  } else if constexpr (std::is_same_v<Value, bool>) {
    row.kind = ValueKind::boolean;
  } else if constexpr (std::is_integral_v<Value>) {
    row.kind = ValueKind::integer;
    if constexpr (sizeof(Value) < sizeof(std::int64_t)) {
      row.lowest = row.lowest.value_or(std::numeric_limits<Value>::min());
      row.highest = row.highest.value_or(std::numeric_limits<Value>::max());
    }
  } else if constexpr (std::is_floating_point_v<Value>) {
    row.kind = ValueKind::number;
  } else if constexpr (std::is_enum_v<Value>) {
    row.kind = ValueKind::choice;
    row.choices = choices_of<Value>;
  } else if constexpr (std::is_same_v<Value, std::string>) {
    row.kind = ValueKind::text;
  }
  return special_row(path, row);
}

template <class Owner, class Value>
struct MemberRow : SettingRow {
  Value Owner::*member;
};

/// A key that sets a member of Image, Sampler or Problem, and whose default is that member's. The
/// row alone puts it into results, case ids, the fingerprint of meaning and constraints.
template <class Owner, class Value>
constexpr MemberRow<Owner, Value> member_row(std::string_view path, Value Owner::*member,
                                             SettingRow row) {
  return {plain_row<Value>(path, row), member};
}

}  // namespace textune
