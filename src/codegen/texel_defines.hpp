#pragma once

#include <cstdint>

#include "codegen/defines.hpp"
#include "model/format.hpp"
#include "space/memory_plan.hpp"

// The defines that say how texels are stored.
namespace textune {

/// CHANNELS, Real's precision, and the width of Index for buffers of up to `most_units`.
void define_values(Defines& defines, Format format, bool double_precision, std::int64_t most_units);
/// IN_*, for sampling/decode.h and sampling/memory.h.
void define_reading(Defines& defines, const MemoryPlan& memory);
/// OUT_*, for setup/encode.h.
void define_writing(Defines& defines, const MemoryPlan& memory);

/// The stride along x, where it doesn't depend on the extent. 0 where it is left to run time.
std::int64_t compiled_stride_x_bytes(const MemoryPlan& memory);

/// What decoding leaves a value of 1 as.
int decoded_range(Scalar scalar);

}  // namespace textune
