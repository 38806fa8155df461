#pragma once

#include <cstdint>

#include "tuner/replay.hpp"

namespace textune {

/// A relative of `recorded` with its best point somewhere else, to show whether the search only
/// suits the spaces that it was developed on. Each value of each parameter gets a random factor on
/// its times, of about 10%, and one value of the old best point is removed.
tuner::RecordedSpace derive_space(const tuner::RecordedSpace& recorded, std::uint64_t seed);

}  // namespace textune
