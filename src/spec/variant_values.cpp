#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/spelling.hpp"
#include "model/variant.hpp"
#include "spec/kernel_spec.hpp"
#include "spec/sweeps.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

constexpr std::uint64_t max_pinned_variants = 100'000;

template <class Enum>
std::string pin_choice(const Field& field) {
  return std::string(name_of(field.choice<Enum>()));
}
std::string pin_boolean(const Field& field) { return field.boolean() ? "true" : "false"; }
std::string pin_integer(const Field& field) { return std::to_string(field.integer(0, max_side)); }

std::string pin_block(const Field& field) {
  return fmt::format("{}", fmt::join(read_block(field), "x"));
}

struct PinRow {
  std::string_view name;
  std::string (*read)(const Field&);
};

/// An input's method, and then what all inputs share.
constexpr std::size_t method_pin_count = 9;
constexpr auto pin_rows = std::to_array<PinRow>({
    {"storage", pin_choice<Storage>},
    {"fetch", pin_choice<Fetch>},
    {"layout", pin_choice<Layout>},
    {"packing", pin_choice<Packing>},
    {"narrow", pin_choice<Narrowing>},
    {"level_choice", pin_choice<LevelChoice>},
    {"trilinear_optimisation", pin_boolean},
    {"texture_quarters", pin_integer},
    {"untouched", pin_boolean},
    {"block", pin_block},
    {"outputs_per_thread", pin_integer},
});

void read_pin_rows(const Field& field, std::span<const PinRow> rows,
                   std::vector<std::string_view> keys, const std::string& prefix, Pins& pins) {
  for (const PinRow& row : rows) keys.push_back(row.name);
  field.allow_keys(keys);
  for (const PinRow& row : rows) {
    if (const Field* given = field.find(row.name)) {
      pins[prefix + std::string(row.name)] = row.read(*given);
    }
  }
}

Pins read_pins(const Field& field) {
  Pins pins;
  if (field.kind == Field::Kind::null) return pins;
  read_pin_rows(field, pin_rows, {"parameters", "inputs"}, "", pins);
  if (const Field* parameters = field.find("parameters")) {
    for (const Field& parameter : parameters->members()) {
      pins["parameters." + parameter.key] = read_parameter_value(parameter).text;
    }
  }
  if (const Field* inputs = field.find("inputs")) {
    for (const Field& input : inputs->members()) {
      read_pin_rows(input, std::span(pin_rows).first(method_pin_count), {}, input.key + ".", pins);
    }
  }
  return pins;
}

}  // namespace

std::array<int, 3> read_block(const Field& field) {
  const std::vector<Field> sides = field.parts("xX,");
  if (sides.empty() || sides.size() > 3) {
    field.fail(fmt::format("{} sides; give 1 to 3, such as [16, 16]", sides.size()));
  }
  std::array block{1, 1, 1};
  std::ranges::transform(sides, block.begin(), [](const Field& side) {
    return static_cast<int>(side.integer(1, 1 << 16));
  });
  return block;
}

SettingValue read_variant(const Field& field) {
  if (field.combinations > max_pinned_variants) {
    field.fail(fmt::format("{} variants are over the limit of {}; leave the search to tune",
                           field.combinations, max_pinned_variants));
  }
  std::vector<Pins> variants;
  std::set<Pins> seen;
  for (std::uint64_t i = 0; i < field.combinations; ++i) {
    Pins pins = read_pins(pick(field, i));
    if (seen.insert(pins).second) variants.push_back(std::move(pins));
  }
  if (variants.size() == 1 && variants.front().empty()) return {};
  return variants;
}

SettingValue read_baseline(const Field& field) {
  if (field.kind == Field::Kind::text) return Pins{{"storage", pin_choice<Storage>(field)}};
  return read_pins(field);
}

}  // namespace textune
