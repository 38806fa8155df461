#pragma once

#include "spec/setting.hpp"

// The table of a `remap` or `trace` pattern holds bare coordinates, which may be in texels, or run
// from -1 or 0 to 1.
namespace textune {

/// Whether the spec says what units its table is in. It is also true where there is nothing to say.
bool spec_gives_table_units(const Draft& draft, const Problem& problem);

/// Loads the tables, and throws InputError if their numbers, taken as texels, would all lie at one
/// corner of the image. The message lists what else they could mean.
void refuse_unit_grid(const Problem& problem);

}  // namespace textune
