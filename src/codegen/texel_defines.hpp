#pragma once

#include <cstdint>

#include "codegen/defines.hpp"
#include "model/format.hpp"
#include "space/memory_plan.hpp"

// The defines that say how texels are stored.
namespace textune {

/// Defines CHANNELS, the precision of Real, and an Index type that can count up to `most_units`.
void define_values(Defines& defines, Format format, bool double_precision, std::int64_t most_units);
/// Defines the IN_ macros, by which sampling/decode.h and sampling/memory.h read texels.
void define_reading(Defines& defines, const MemoryPlan& memory);
/// Defines the OUT_ macros, by which setup/encode.h writes texels.
void define_writing(Defines& defines, const MemoryPlan& memory);

/// The stride along x, if it doesn't depend on the extent and so is compiled in. It is 0 if the
/// kernel gets the stride at run time.
std::int64_t compiled_stride_x_bytes(const MemoryPlan& memory);

/// The number that a kernel's `decode` returns for a value of 1, such as 255 for unorm8.
int decoded_range(Scalar scalar);

}  // namespace textune
