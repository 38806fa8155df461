#pragma once

#include <cstdint>

#include "spec/field.hpp"

namespace textune {

/// Turns each {"sweep": ...} into a Field of kind `sweep` or `range`, at any depth.
void mark_sweeps(Field& field);
/// Sets `combinations` in the field and in everything inside it.
void count_combinations(Field& field);
/// Returns combination number `index`, with no sweep left in it. The sweep that was written last
/// varies fastest.
Field pick(const Field& field, std::uint64_t index);

}  // namespace textune
