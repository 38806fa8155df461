#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/problem.hpp"
#include "space/constraint.hpp"
#include "space/setting_key.hpp"
#include "spec/field.hpp"

namespace textune {

struct LayoutText {
  std::string shortest;
  std::optional<Scalar> element_type;  ///< Where it was written with `OF`.
};

/// Booleans and enums are integers. Nothing stands for null, which leaves the default.
using SettingValue =
    std::variant<std::monostate, double, std::int64_t, std::string, std::vector<double>,
                 std::vector<std::int64_t>, std::vector<std::string>, Format, LayoutText,
                 BorderColour, Pins, std::vector<Pins>, std::shared_ptr<const UserKernel>,
                 std::vector<Constraint>>;

/// One value of one key, read and checked by itself.
struct Setting {
  Field field;  ///< For messages, so without its children.
  SettingValue value;
  std::uint64_t fingerprint = 0;

  template <class Value>
  [[nodiscard]] Value as() const {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      return static_cast<Value>(std::get<std::int64_t>(value));
    } else if constexpr (std::is_floating_point_v<Value>) {
      return static_cast<Value>(std::get<double>(value));
    } else if constexpr (is_optional<Value>) {
      return as<typename Value::value_type>();
    } else if constexpr (is_axis_modes<Value>) {
      const auto& given = std::get<std::vector<std::int64_t>>(value);
      Value modes;
      for (std::size_t i = 0; i < modes.size(); ++i) {
        modes[i] = static_cast<typename Value::value_type>(given[std::min(i, given.size() - 1)]);
      }
      return modes;
    } else {
      return std::get<Value>(value);
    }
  }
};

/// What was given for each key; null for the rest.
struct Settings {
  std::array<const Setting*, key_count> by_key{};

  const Setting* operator[](Key key) const { return by_key[key.index()]; }

  template <class Value>
  [[nodiscard]] const Value* find(Key key) const {
    return (*this)[key] ? std::get_if<Value>(&(*this)[key]->value) : nullptr;
  }
  template <class Value>
  [[nodiscard]] Value get(Key key, Value fallback) const {
    return (*this)[key] ? (*this)[key]->as<Value>() : fallback;
  }
  /// Sets each member that has a row to the value that was given, or else to its default.
  template <class Owner>
  void fill_members(Owner& owner) const {
    const Owner& plain = defaults_of<Owner>();
    for_each_member<Owner>([&](Key key, auto member) { owner.*member = get(key, plain.*member); });
  }
};

/// One combination of a spec's sweeps.
struct Draft {
  std::vector<Settings> inputs;  ///< The first also holds the keys that belong to no input.
  std::vector<const Setting*> parameters;
  std::forward_list<Setting> owned;  ///< Values of sweeps too long to keep.

  [[nodiscard]] const Settings& top() const { return inputs.front(); }
};

}  // namespace textune
