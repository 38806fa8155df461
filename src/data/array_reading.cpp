#include "data/array_reading.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "data/input_file.hpp"

namespace textune {
namespace {

/// Up to this many channels are colours or a vector. More are as rare as so narrow an image.
constexpr int usual_channels = 4;

struct AxisReading {
  ImageShape image;
  int axis = no_channel_axis;  ///< Of the channels.
};

/// Finds the readings of one array under one spec's hints.
class ReadingSearch {
 public:
  ReadingSearch(const FileArray& array, const ImageHints& hints)
      : array_(array), hints_(hints), shape_(numpy_view_shape(array)) {}

  /// With the channels last if there are any, and every other axis one of the image's.
  [[nodiscard]] std::optional<AxisReading> ordinary(ImageType type) const {
    using enum ArrayAxis;
    std::vector axes{slice, y, x, channel};
    if (!array_.is_picture) axes = array_axes(type, shape_);
    if (array_.is_picture && type == ImageType::d1_array && shape_[0] == 1)
      std::swap(axes[0], axes[1]);
    const std::optional<ImageShape> image = image_shape(type, shape_, axes);
    if (!image) return std::nullopt;
    return with_channels(*image, axes.back() == channel ? last_axis() : no_channel_axis);
  }

  [[nodiscard]] ImageType usual_type() const {
    if (hints_.type) return *hints_.type;
    if (!array_.is_picture) return guess_image_type(shape_);
    return shape_[0] > 1 ? ImageType::d3 : ImageType::d2;
  }

  /// The plausible readings that suit the hints.
  [[nodiscard]] std::vector<AxisReading> suitable() const {
    if (hints_.channel_axis) return on_axes(named_axes());
    const auto plain = first_suitable(usual_type(), [&](ImageType type) { return ordinary(type); });
    if (plain && is_beyond_doubt(*plain)) return {*plain};
    std::vector<AxisReading> found = on_axes(leading_axes());
    if (!plain) return found.empty() ? on_axes({last_axis(), no_channel_axis}) : found;
    std::erase_if(found, [&](const AxisReading& other) { return !rivals(other, *plain); });
    found.insert(found.begin(), *plain);
    return found;
  }

  /// Whether the channels lie as the image's own do, so that nothing need be moved.
  [[nodiscard]] bool is_in_place(const AxisReading& reading) const {
    return reading.axis >= last_axis() || shape_[reading.axis] == 1;
  }

  [[nodiscard]] std::string in_words(const AxisReading& reading) const {
    const ImageShape& image = reading.image;
    const bool plain = reading.axis == no_channel_axis;
    const bool last = reading.axis == last_axis();
    const std::string axis = plain ? "none" : last ? "last" : std::to_string(reading.axis);
    const std::string order =
        is_in_place(reading)
            ? ""
            : fmt::format(", channel-first, which numpy.moveaxis(a, {}, -1) puts last",
                          reading.axis);
    return fmt::format("{} with {} channel{}{} (--type {} --channel-axis {})",
                       image_in_words(image.type, image.extent, image.layers), image.channels,
                       image.channels == 1 ? "" : "s", order, name_of(image.type), axis);
  }

 private:
  [[nodiscard]] int last_axis() const { return static_cast<int>(shape_.size()) - 1; }

  [[nodiscard]] std::optional<AxisReading> with_channels(ImageShape image, int axis) const {
    const std::int64_t count = axis == no_channel_axis ? 1 : shape_[axis];
    const int parts = array_.is_complex ? 2 : 1;
    if (count > max_channels / parts) return std::nullopt;
    image.channels = static_cast<int>(count) * parts;
    return AxisReading{image, axis};
  }

  [[nodiscard]] bool suits(const ImageShape& image) const {
    const auto agrees = [](std::int64_t hint, std::int64_t found) {
      return hint == 0 || hint == found;
    };
    const Image shaped{.type = image.type, .extent = image.extent, .layers = image.layers};
    return std::ranges::equal(hints_.sides, image.extent, agrees) &&
           agrees(hints_.layers, image.layers) && agrees(hints_.slices, level_box(shaped)[2]) &&
           agrees(hints_.channels, image.channels) &&
           (hints_.type || hints_.readable.empty() ||
            std::ranges::count(hints_.readable, image.type) > 0);
  }

  /// Where the spec leaves the type open, it is the usual one or else the first that suits.
  [[nodiscard]] std::optional<AxisReading> first_suitable(
      ImageType usual, const std::function<std::optional<AxisReading>(ImageType)>& read_as) const {
    using enum ImageType;
    std::vector types{usual};
    if (!hints_.type && hints_.readable.empty())
      types.insert(types.end(), {d2, d1, d1_array, d2_array, d3});
    if (!hints_.type) types.insert(types.end(), hints_.readable.begin(), hints_.readable.end());
    for (const ImageType type : types) {
      if (auto reading = read_as(type); reading && suits(reading->image)) return reading;
    }
    return std::nullopt;
  }

  /// The axes other than `axis` make the image. Leading ones of length 1 may be a batch of one.
  [[nodiscard]] std::optional<AxisReading> on_axis(int axis) const {
    std::vector<std::int64_t> rest = shape_;
    if (axis != no_channel_axis) rest.erase(rest.begin() + axis);
    if (array_.is_picture && axis != last_axis()) {
      if (rest.back() != 1) return std::nullopt;
      rest.pop_back();
    }
    const auto batch = std::ranges::find_if(rest, [](auto n) { return n != 1; }) - rest.begin();
    const auto rank = std::max<std::int64_t>(std::ssize(rest) - batch,
                                             std::min<std::int64_t>(std::ssize(rest), 2));
    const bool layered = axis == 1 && shape_[0] > 1;
    const ImageType usual = rank < 2    ? ImageType::d1
                            : rank == 2 ? ImageType::d2
                            : layered   ? ImageType::d2_array
                                        : ImageType::d3;
    return first_suitable(hints_.type.value_or(usual),
                          [&](ImageType type) -> std::optional<AxisReading> {
                            for (std::int64_t dropped = 0; dropped <= batch; ++dropped) {
                              const auto kept = std::span(rest).subspan(dropped);
                              const auto image = image_shape(type, kept, array_axes(type, kept));
                              if (image && image->channels == 0) return with_channels(*image, axis);
                            }
                            return std::nullopt;
                          });
  }

  [[nodiscard]] std::vector<AxisReading> on_axes(const std::vector<int>& axes) const {
    std::vector<AxisReading> found;
    for (const int axis : axes) {
      const bool exists = axis == no_channel_axis || (axis >= 0 && axis <= last_axis());
      const std::optional<AxisReading> reading = exists ? on_axis(axis) : std::nullopt;
      if (reading && (found.empty() || !means_the_same(found.front(), *reading)))
        found.push_back(*reading);
    }
    // Given the type, the axis that comes first in the list is the convention. A volume's channels
    // may yet follow its depth, as in microscopy, where only that makes them few.
    if (found.size() == 2 && hints_.type &&
        (hints_.channel_axis || hints_.type != ImageType::d3 ||
         found[0].image.channels <= usual_channels || found[1].image.channels > usual_channels)) {
      found.pop_back();
    }
    return found;
  }

  [[nodiscard]] bool means_the_same(const AxisReading& a, const AxisReading& b) const {
    return is_in_place(a) && is_in_place(b) && a.image.type == b.image.type &&
           a.image.extent == b.image.extent && a.image.layers == b.image.layers;
  }

  [[nodiscard]] bool is_layered() const {
    return hints_.type && has_slices(*hints_.type) && hints_.type != ImageType::d3;
  }

  /// Where PyTorch has its channels: first, or after a batch or the layers.
  [[nodiscard]] std::vector<int> leading_axes() const {
    if (shape_.size() < 2) return {};
    if (array_.is_picture) return {0};
    if (is_layered() && shape_.size() > 2) return {1, 0};
    const bool one_row = hints_.type && dimensions(*hints_.type) == 1;
    return shape_.size() > (one_row ? 2U : 3U) ? std::vector{0, 1} : std::vector{0};
  }

  [[nodiscard]] std::vector<int> named_axes() const {
    const int axis = hints_.channel_axis.value_or(no_channel_axis);
    if (axis == channels_first) return leading_axes();
    return {axis < 0 ? axis + last_axis() + 1 : axis};
  }

  [[nodiscard]] bool is_beyond_doubt(const AxisReading& plain) const {
    if (hints_.sides[0] != 0 && hints_.channels != 0) return true;
    if (array_.is_picture) {
      return hints_.type || !array_.pages_may_be_channels || shape_[0] == 1 ||
             shape_[0] > usual_channels;
    }
    if (plain.axis != no_channel_axis) return shape_.back() <= usual_channels;
    return hints_.type || shape_.size() != 3 || shape_[0] > usual_channels;
  }

  /// Many channels last are doubtful where a leading axis is shorter, or the last two are a square.
  [[nodiscard]] bool rivals(const AxisReading& other, const AxisReading& plain) const {
    if (means_the_same(other, plain)) return false;
    if (array_.is_picture || plain.axis == no_channel_axis) return true;
    if (is_layered() && other.axis == 0) return false;
    return other.image.channels <= plain.image.channels ||
           shape_.back() == shape_[shape_.size() - 2];
  }

  const FileArray& array_;
  const ImageHints& hints_;
  std::vector<std::int64_t> shape_;
};

[[noreturn]] void refuse_array_shape(const FileArray& array, const ImageHints& hints,
                                     const std::filesystem::path& file) {
  const std::string image =
      hints.type ? fmt::format("a {} image", name_of(*hints.type)) : "an image";
  std::string way_out = "save one image of it";
  const ImageHints open;
  if (!ReadingSearch(array, open).suitable().empty()) {
    way_out = hints.channel_axis ? "leave image.channel_axis and image.type out"
                                 : "change image.type, or leave it and image.extent out";
  }
  throw file_error(file,
                   "its shape {} does not make {}{}, whose axes are layer or depth, row, column, "
                   "and at most {} channels; {}",
                   numpy_shape(numpy_view_shape(array)), image,
                   hints.channel_axis ? " with that image.channel_axis" : "", max_channels,
                   way_out);
}

}  // namespace

ArrayReading choose_reading(const FileArray& array, const ImageHints& hints,
                            const std::filesystem::path& file) {
  const ReadingSearch search(array, hints);
  std::vector<AxisReading> found = search.suitable();
  if (found.empty()) {
    // The spec's sizes, format or pattern are at odds with the file, and later checks say how.
    const ImageHints fewer{.type = hints.type, .channel_axis = hints.channel_axis};
    found = ReadingSearch(array, fewer).suitable();
    if (found.empty()) refuse_array_shape(array, hints, file);
    found.resize(1);
  }
  if (found.size() == 1) {
    const AxisReading& only = found.front();
    return {only.image, search.is_in_place(only) ? std::nullopt : std::optional(only.axis)};
  }
  std::vector<std::string> readings;
  readings.reserve(found.size());
  for (const AxisReading& reading : found) readings.push_back(search.in_words(reading));
  throw file_error(file,
                   "its shape {} could be {}; choose with those flags, or with image.type and "
                   "image.channel_axis in the spec",
                   numpy_shape(numpy_view_shape(array)), fmt::join(readings, ", or "));
}

void move_channels_last(FileArray& array, int axis, const std::filesystem::path& file) {
  std::vector<std::int64_t>& shape = array.shape;
  const auto end = shape.end() - (array.is_complex ? 1 : 0);
  if (axis >= end - shape.begin()) {
    throw file_error(file, "its shape {} has no axis {}; give every file the same axes",
                     numpy_shape(numpy_view_shape(array)), axis);
  }
  const auto channels = static_cast<std::size_t>(shape[axis]);
  const std::size_t places =
      std::accumulate(shape.begin() + axis + 1, end, std::size_t{1}, std::multiplies());
  const auto size = static_cast<std::size_t>(array.element_bytes) * (array.is_complex ? 2 : 1);
  Bytes moved(array.elements.size());
  for (std::size_t start = 0; start < moved.size(); start += channels * places * size) {
    for (std::size_t place = 0; place < places; ++place) {
      for (std::size_t c = 0; c < channels; ++c) {
        std::memcpy(&moved[start + (place * channels + c) * size],
                    &array.elements[start + (c * places + place) * size], size);
      }
    }
  }
  array.elements = std::move(moved);
  std::rotate(shape.begin() + axis, shape.begin() + axis + 1, end);
}

std::vector<std::int64_t> numpy_view_shape(const FileArray& array) {
  return {array.shape.begin(), array.shape.end() - (array.is_complex ? 1 : 0)};
}

std::string image_in_words(ImageType type, const Extent& extent, std::int64_t layers) {
  const std::string count =
      has_layers(type) ? fmt::format("{} layer{} of ", layers, layers == 1 ? "" : "s") : "";
  return fmt::format("a {} {} of {}{} texels", name_of(type),
                     type == ImageType::d3 ? "volume" : "image", count,
                     fmt::join(std::span(extent).first(dimensions(type)), "x"));
}

}  // namespace textune
