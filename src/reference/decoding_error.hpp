#pragma once

#include "model/format.hpp"

// How far a texel of an encoded format may be from the reference before any filter blends it.
namespace textune {

/// The type that a texture unit is taken to filter the format as.
Scalar filtered_scalar(Scalar scalar);

/// The most that a texture unit's decoding may be off by. Only BC1 to BC5 leave it any freedom.
double most_palette_error(Scalar scalar);

/// The most that a decoded copy's rounding changes a texel by.
double decoded_copy_error(Scalar scalar);

}  // namespace textune
