#pragma once

#include <cstdint>

#include "model/problem.hpp"

namespace textune {

/// Gives each axis that an image of this type lacks the modes of its last axis.
void repeat_last_axis(Sampler& sampler, ImageType type);

/// The input's sampler, with each setting that can't change a result reset to its default, such as
/// the mip filter of an image with one level. Unused axes repeat the last used one.
Sampler effective_sampler(const Problem& problem, const Input& input);

/// Whether a fetch can meet NaN or an infinity, in the data or in the border. That is the default
/// of `skip_zero_weights`.
bool can_read_non_finite(const Input& input);
/// Whether a fetch can meet a border colour that is NaN or infinite.
bool has_non_finite_border(const Input& input);

/// A hash that is equal for problems that differ only in settings that can't matter.
std::uint64_t meaning_fingerprint(const Problem& problem);

}  // namespace textune
