#pragma once

#include <cstdint>

#include "model/problem.hpp"

namespace textune {

/// The input's sampler, with each setting that can't change a result back at its default: a mip
/// filter with one level, a border colour with no border. Axes that are not used repeat the last.
Sampler effective_sampler(const Problem& problem, const Input& input);

/// Equal for problems that differ only in settings that can't matter.
std::uint64_t meaning_fingerprint(const Problem& problem);

}  // namespace textune
