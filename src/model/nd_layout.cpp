#include "model/nd_layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "model/error.hpp"

namespace textune {
namespace {

std::optional<ArrayAxis> axis_named(std::string name) {
  using enum ArrayAxis;
  static const std::map<std::string, ArrayAxis> known{
      {"x", x},          {"col", x},       {"column", x},        {"width", x},
      {"y", y},          {"row", y},       {"height", y},        {"z", slice},
      {"slice", slice},  {"depth", slice}, {"layer", slice},     {"face", slice},
      {"c", channel},    {"ch", channel},  {"channel", channel}, {"channels", channel},
      {"band", channel}, {"rgb", channel}, {"rgba", channel}};
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto found = known.find(name);
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

/// The result is empty unless each dimension is named after a different axis, and one of them is x.
std::vector<ArrayAxis> axes_by_name(const NdArray& array) {
  std::vector<ArrayAxis> axes;
  for (const NdDimension& dimension : array.dimensions) {
    const auto axis = axis_named(dimension.name);
    if (!axis || std::ranges::count(axes, *axis) > 0) return {};
    axes.push_back(*axis);
  }
  if (std::ranges::count(axes, ArrayAxis::x) == 0) return {};
  return axes;
}

ImageType type_of_axes(const std::vector<ArrayAxis>& axes) {
  const bool has_y = std::ranges::count(axes, ArrayAxis::y) > 0;
  if (std::ranges::count(axes, ArrayAxis::slice) > 0) {
    return has_y ? ImageType::d3 : ImageType::d1_array;
  }
  return has_y ? ImageType::d2 : ImageType::d1;
}

/// Three dimensions are a volume here, since a layout can hold the channels in its element.
ImageType type_of_rank(std::size_t rank) {
  if (rank <= 2) return rank == 1 ? ImageType::d1 : ImageType::d2;
  return rank == 5 ? ImageType::cube_array : ImageType::d3;
}

}  // namespace

NdLayout read_nd_layout(std::string_view text, std::optional<ImageType> type) {
  NdLayout layout{.array = parse_nd_array(text)};
  std::vector<std::int64_t> shape;
  for (const NdDimension& dimension : layout.array.dimensions) shape.push_back(dimension.size());

  layout.axes = axes_by_name(layout.array);
  if (!type && !layout.axes.empty()) type = type_of_axes(layout.axes);
  if (layout.axes.empty()) {
    // A dimension named like "channel" holds the channels wherever it stands, as in planar data.
    const auto named = std::ranges::find_if(layout.array.dimensions, [](const NdDimension& each) {
      return each.name != "c" && axis_named(each.name) == ArrayAxis::channel;
    });
    const auto place = named - layout.array.dimensions.begin();
    const bool has_channels = named != layout.array.dimensions.end();
    if (!type) type = type_of_rank(shape.size() - (has_channels && shape.size() > 1 ? 1 : 0));
    layout.axes = array_axes(*type, shape);
    if (has_channels && !layout.axes.empty() && layout.axes.back() == ArrayAxis::channel) {
      std::rotate(layout.axes.begin() + place, layout.axes.end() - 1, layout.axes.end());
    }
  }
  const auto image = image_shape(*type, shape, layout.axes);
  if (!image) {
    throw InputError(fmt::format(
        "image.layout: dimensions of {} positions don't make a {} image of at most {} channels; "
        "give one for each axis of image.type, slowest first, and perhaps one for the channels",
        fmt::join(shape, " x "), name_of(*type), max_channels));
  }
  layout.shape = *image;
  return layout;
}

}  // namespace textune
