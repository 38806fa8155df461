#pragma once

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
#include "spec/field.hpp"

namespace textune {

/// A spec's keys, from the one that varies slowest in a sweep. Data and image come first, so that
/// neighbouring problems share their texels. A new key goes last, since a spec's hash holds these
/// numbers, and a journal is resumed by that hash.
enum class Key : std::uint8_t {
  // clang-format off
  input_name, data,
  type, extent, width, height, depth, layers, levels, format,
  row_pitch, slice_pitch, offset, strides, layout,
  read_as_integer, srgb, address, filter, mip_filter, normalized, centre, anisotropy,
  lod_bias, min_lod, max_lod, border, seamless, trilinear_optimisation,
  kernel, pattern, parameter, output_extent, output_format,
  max_error, reuse, max_extra_bytes, baseline, source, cache, fixed_sizes, seed,
  variant, constraints,
  skip_zero_weights, has_holes, channel_axis, file_per,
  // clang-format on
};
constexpr std::size_t key_count = static_cast<std::size_t>(Key::file_per) + 1;

struct LayoutText {
  std::string shortest;
  std::optional<Scalar> element_type;  ///< Where it was written with `OF`.
};

/// Booleans and enums are integers. Nothing stands for null, which leaves the default.
using SettingValue =
    std::variant<std::monostate, double, std::int64_t, std::string, std::vector<double>,
                 std::vector<std::int64_t>, std::vector<std::string>, Format, LayoutText, Pins,
                 std::vector<Pins>, std::shared_ptr<const UserKernel>, std::vector<Constraint>>;

/// One value of one key, read and checked by itself.
struct Setting {
  Field field;  ///< For messages, so without its children.
  SettingValue value;
  std::uint64_t fingerprint = 0;

  template <class Value>
  [[nodiscard]] Value as() const {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      return static_cast<Value>(std::get<std::int64_t>(value));
    } else {
      return std::get<Value>(value);
    }
  }
};

/// What was given for each key; null for the rest.
struct Settings {
  std::array<const Setting*, key_count> by_key{};

  const Setting* operator[](Key key) const { return by_key[static_cast<std::size_t>(key)]; }

  template <class Value>
  [[nodiscard]] const Value* find(Key key) const {
    return (*this)[key] ? std::get_if<Value>(&(*this)[key]->value) : nullptr;
  }
  template <class Value>
  [[nodiscard]] Value get(Key key, Value fallback) const {
    return (*this)[key] ? (*this)[key]->as<Value>() : fallback;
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
