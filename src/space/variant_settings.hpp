#pragma once

#include <string>
#include <vector>

#include "model/problem.hpp"
#include "model/variant.hpp"

namespace textune {

/// Throws InputError for an unknown key or value.
void check_pins(const Problem& problem, const Pins& pins);

/// Writes every setting of the variant as a pin. `apply_pins` turns them back into the variant.
Pins pins_of(const Problem& problem, const Variant& variant);
void apply_pins(const Problem& problem, const Pins& pins, Variant& variant);
/// Whether the pins set `key`, for all inputs or for `input`.
bool is_pinned(const Pins& pins, std::string_view key, const Input* input = nullptr);

/// The variant's part of a case id, such as "array.hardware/block=16x16". It leaves out defaults.
std::string variant_id(const Problem& problem, const Variant& variant);
/// Describes the variant for people to read, as in "array f32, hardware filter".
std::string describe(const Problem& problem, const Variant& variant);
/// The block, the outputs of a thread and the kernel's parameters, such as "32x8 ROWS=4".
std::string launch_shape(const Variant& variant);

/// Whether every input is read from global memory.
bool is_global(const Variant& variant);
/// Scores how much code and set-up the variant asks of the user. A tie in time goes to the lower.
int complexity(const Variant& variant);

/// One setting of a variant, as a number for the tuner's search. All variants of one problem have
/// the same list of names.
struct VariantParameter {
  std::string name;
  double value = 0;
  bool ordered = false;
  bool active = true;  ///< This is false where other settings make this one irrelevant.
};
std::vector<VariantParameter> parameters_of(const Variant& variant);

}  // namespace textune
