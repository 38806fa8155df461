#pragma once

#include <optional>
#include <vector>

#include "model/array_shape.hpp"
#include "model/nd_array.hpp"

namespace textune {

/// A FreeForm descriptor read as an image.
struct NdLayout {
  NdArray array;
  std::vector<ArrayAxis> axes;  ///< One for each dimension.
  ImageShape shape;
};

/// Dimensions named x, y, z or layer, and channel, take those parts in whatever order they stand.
/// With other names the order decides, as in a .npy file. Without `type`, the rank suggests it.
/// Throws InputError.
NdLayout read_nd_layout(std::string_view text, std::optional<ImageType> type);

}  // namespace textune
