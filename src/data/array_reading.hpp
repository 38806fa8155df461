#pragma once

#include <optional>
#include <span>

#include "data/file_array.hpp"
#include "model/array_shape.hpp"

// Works out which axis of an array in a file is which axis of the image.
namespace textune {

/// These stand for the words "first" and "none" in `image.channel_axis`, where "last" is -1. No
/// array has so many axes, so they can't be taken for an axis number.
constexpr int channels_first = 64;
constexpr int no_channel_axis = 65;

/// What a spec says about its image. A zero means that the spec leaves that value open.
struct ImageHints {
  std::optional<ImageType> type;
  /// The pattern can read these image types. An empty list allows any type.
  std::span<const ImageType> readable;
  Extent sides{};
  std::int64_t layers = 0;
  std::int64_t slices = 0;  ///< A slice is a step in depth, a layer or a cube's face.
  int channels = 0;
  std::optional<int> channel_axis;
};

struct ArrayReading {
  ImageShape image;  ///< Its channel count is at least 1, even without a channel axis.
  /// The array's axis of channels, which is set only if that axis must be moved to the end.
  std::optional<int> channel_axis;
};

/// Returns the one plausible way to read the array that suits the hints. If none suits them, it
/// returns a reading that ignores their sizes, and later checks say what is wrong. If several do,
/// it throws an InputError that names each.
ArrayReading choose_reading(const FileArray& array, const ImageHints& hints,
                            const std::filesystem::path& file);

/// Makes `axis` the last axis, as numpy.moveaxis does. It also works on an array of which only the
/// header was read.
void move_channels_last(FileArray& array, int axis, const std::filesystem::path& file);

/// The shape as NumPy would show it, in which a complex number is one element and not two.
std::vector<std::int64_t> numpy_view_shape(const FileArray& array);

/// Describes an image for a message, as in "a 2d_array image of 3 layers of 16x16 texels".
std::string image_in_words(ImageType type, const Extent& extent, std::int64_t layers);

}  // namespace textune
