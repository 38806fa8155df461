#pragma once

#include <optional>
#include <vector>

#include "model/array_shape.hpp"
#include "model/nd_array.hpp"

namespace textune {

/// A FreeForm descriptor read as an image.
struct NdLayout {
  NdArray array;
  std::vector<ArrayAxis> axes;  ///< These say what each of the array's dimensions means.
  ImageShape shape;
};

/// Dimensions named x, y, z (or layer) and channel become those axes, in whatever order they stand.
/// With other names the order decides, as in a .npy file. Without `type`, the image's type is
/// guessed from the dimensions. Throws InputError.
NdLayout read_nd_layout(std::string_view text, std::optional<ImageType> type);

}  // namespace textune
