#pragma once

#include <string>
#include <vector>

#include "model/problem.hpp"
#include "model/variant.hpp"

namespace textune {

/// Throws InputError for an unknown key or value.
void check_pins(const Problem& problem, const Pins& pins);

/// Every setting. `apply_pins` turns them back into the variant.
Pins pins_of(const Problem& problem, const Variant& variant);
void apply_pins(const Problem& problem, const Pins& pins, Variant& variant);
/// Whether the pins set `key`, for all inputs or for `input`.
bool is_pinned(const Pins& pins, std::string_view key, const Input* input = nullptr);

/// Such as "array.hardware/block=16x16". It leaves out defaults.
std::string variant_id(const Problem& problem, const Variant& variant);
/// For people, such as "array f32, hardware filter".
std::string describe(const Problem& problem, const Variant& variant);

/// Whether every input is read from global memory.
bool is_global(const Variant& variant);
/// How much code and set-up the variant asks of the user. A tie goes to the lower.
int complexity(const Variant& variant);

/// The variant as a point for a search. One problem's variants all give the same names.
struct VariantParameter {
  std::string name;
  double value = 0;
  bool ordered = false;
  bool active = true;  ///< False where other settings make this one moot.
};
std::vector<VariantParameter> parameters_of(const Variant& variant);

}  // namespace textune
