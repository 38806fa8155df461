#pragma once

#include <optional>
#include <span>

#include "data/file_array.hpp"
#include "model/array_shape.hpp"

// Which axis of a file's array is which axis of the image.
namespace textune {

/// The words that `image.channel_axis` takes beside an axis; "last" is -1. No array has so many
/// axes.
constexpr int channels_first = 64;
constexpr int no_channel_axis = 65;

/// What a spec says of its image. Zero stands for what it leaves open.
struct ImageHints {
  std::optional<ImageType> type;
  std::span<const ImageType> readable;  ///< The types that the pattern reads; empty for any.
  Extent sides{};
  std::int64_t layers = 0;
  std::int64_t slices = 0;  ///< Steps in depth, layers or faces, whichever the type has.
  int channels = 0;
  std::optional<int> channel_axis;
};

struct ArrayReading {
  ImageShape image;                 ///< It has at least one channel.
  std::optional<int> channel_axis;  ///< As `Input` has it.
};

/// The one plausible reading that suits the hints. Where none does, it is the reading with the
/// channels last, which later checks refuse. Throws InputError where there are several, and names
/// each.
ArrayReading choose_reading(const FileArray& array, const ImageHints& hints,
                            const std::filesystem::path& file);

/// Moves that axis behind the others, as numpy.moveaxis does. The array may lack its elements.
void move_channels_last(FileArray& array, int axis, const std::filesystem::path& file);

/// The shape as the file's owner knows it: a complex number is one element.
std::vector<std::int64_t> shape_in_numbers(const FileArray& array);

/// "a 2d_array of 3 layers of 16x16 texels"
std::string image_in_words(ImageType type, const Extent& extent, std::int64_t layers);

}  // namespace textune
