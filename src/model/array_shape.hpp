#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/image.hpp"

// How the axes of a C-ordered array (a .npy file, NumPy strides, a FreeForm layout) become an
// image.
namespace textune {

/// A cube array's slices may come as one axis, or as `cube` and then `slice`, its six faces.
enum class ArrayAxis { x, y, slice, channel, cube };

/// What each axis of an array of this shape means, slowest first. The result is empty if no array
/// of that rank can hold an image of `type`.
std::vector<ArrayAxis> array_axes(ImageType type, std::span<const std::int64_t> shape);

/// Guesses the image type from a shape. Of three axes, a last one of up to 4 means channels.
ImageType guess_image_type(std::span<const std::int64_t> shape);

struct ImageShape {
  ImageType type = ImageType::d2;
  Extent extent{1, 1, 1};
  std::int64_t layers = 1;
  int channels = 0;  ///< This is 0 if the array has no channel axis.
};

/// The image that an array holds. Returns nothing where the axes don't suit the type, as with too
/// many channels, or a cube without six faces.
std::optional<ImageShape> image_shape(ImageType type, std::span<const std::int64_t> shape,
                                      std::span<const ArrayAxis> axes);

/// Drops the axes of length 1, which change nothing about where a value lies.
std::vector<std::int64_t> squeezed(std::vector<std::int64_t> shape);
/// Prints a shape as NumPy does: "(3, 4)" or "(5,)".
std::string numpy_shape(const std::vector<std::int64_t>& shape);

}  // namespace textune
