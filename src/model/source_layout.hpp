#pragma once

#include <array>
#include <cstdint>

#include "model/image.hpp"

namespace textune {

/// Position k along an axis has the offset (k % group) * stride + (k / group) * group_stride.
struct AxisStride {
  std::int64_t stride_bytes = 0;  ///< The stride is negative where the axis runs backwards.
  /// With 0 the axis is not split into groups, and the offset is k * stride.
  std::int64_t group = 0;
  std::int64_t group_stride_bytes = 0;
  bool operator==(const AxisStride&) const = default;
};

/// Where level 0 of the user's source lies in its buffer. Pitches, NumPy strides and FreeForm
/// layouts all reduce to this. An axis of length 1 has the stride that dense packing would give it.
/// In a compressed format, a position counts blocks.
struct SourceLayout {
  std::int64_t offset_bytes = 0;   ///< This is where channel 0 of texel (0, 0, 0) lies.
  std::array<AxisStride, 3> axes;  ///< The axes are x, y and slice.
  /// The step from one channel to the next, which is one channel's size if they are interleaved.
  std::int64_t channel_stride_bytes = 0;
  /// The size of the whole buffer, with the offset and any trailing padding.
  std::int64_t size_bytes = 0;
  bool operator==(const SourceLayout&) const = default;
};

/// Throws InputError for pitches that are too small, layouts that don't fit, and overflow.
SourceLayout source_layout(const Image& image);

std::int64_t byte_offset(const SourceLayout& layout, const Extent& position, int channel = 0);

}  // namespace textune
