#pragma once

#include "spec/setting.hpp"

// A map or a trace holds bare numbers, which may be texels or run from -1 or 0 to 1.
namespace textune {

/// Whether the spec says what the numbers of its map or trace mean, or has neither.
bool says_units(const Draft& draft, const Problem& problem);

/// Throws InputError, with every reading, where those numbers as texels would all lie at one corner
/// of the image. It loads the tables.
void refuse_unit_grid(const Problem& problem);

}  // namespace textune
