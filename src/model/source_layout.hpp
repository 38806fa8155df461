#pragma once

#include <array>
#include <cstdint>

#include "model/image.hpp"

namespace textune {

/// Position k along an axis lies (k % group) * stride + (k / group) * group_stride bytes on.
struct AxisStride {
  std::int64_t stride_bytes = 0;  ///< Negative where the axis runs backwards.
  std::int64_t group = 0;         ///< 0: the axis is not split, and k * stride is all.
  std::int64_t group_stride_bytes = 0;
  bool operator==(const AxisStride&) const = default;
};

/// Where level 0 of the user's source lies in its buffer. Pitches, NumPy strides and FreeForm
/// layouts all reduce to this. An axis of length 1 has the stride that dense packing would give it.
struct SourceLayout {
  std::int64_t offset_bytes = 0;          ///< Of texel (0, 0, 0), channel 0.
  std::array<AxisStride, 3> axes;         ///< x, y, slice
  std::int64_t channel_stride_bytes = 0;  ///< The scalar's size where channels are interleaved.
  std::int64_t size_bytes = 0;  ///< Of the whole buffer, offset and trailing padding included.
  bool operator==(const SourceLayout&) const = default;
};

/// Throws InputError for pitches that are too small, layouts that don't fit, and overflow.
SourceLayout source_layout(const Image& image);

std::int64_t byte_offset(const SourceLayout& layout, const Extent& position, int channel = 0);

}  // namespace textune
