#include "model/source_layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "model/checked_size.hpp"
#include "model/nd_layout.hpp"

namespace textune {
namespace {

std::int64_t pitch_or_dense(std::string_view key, std::int64_t pitch, std::int64_t count,
                            std::string_view unit, std::int64_t step_bytes) {
  const std::int64_t dense = checked_size("image.extent", count, step_bytes);
  if (pitch == 0) return dense;
  if (pitch < dense) {
    throw InputError(fmt::format(
        "{}: {} is less than the {} bytes that {} {} of {} bytes take; give at least {}, in bytes",
        key, pitch, dense, count, unit, step_bytes, dense));
  }
  return checked_size(key, pitch, 1);
}

SourceLayout pitched_layout(const Image& image, const Extent& box) {
  if (image.slice_pitch != 0 && image.type != ImageType::d3 && !has_layers(image.type) &&
      !is_cube(image.type)) {
    throw InputError(fmt::format("image.slice_pitch: {} is not used by a {} image; leave it out",
                                 image.slice_pitch, name_of(image.type)));
  }
  const std::int64_t texel = block_bytes(image.format);
  const char* unit = traits(image.format.scalar).is_compressed() ? "blocks" : "texels";
  const auto row = pitch_or_dense("image.row_pitch", image.row_pitch, box[0], unit, texel);
  const auto slice = pitch_or_dense("image.slice_pitch", image.slice_pitch, box[1], "rows", row);
  return {.offset_bytes = image.offset,
          .axes = {{{texel}, {row}, {slice}}},
          .channel_stride_bytes = traits(image.format.scalar).bytes,
          .size_bytes = checked_size("image.extent", box[2], slice, image.offset)};
}

/// A dimension of an array, in the terms that strides and FreeForm descriptors share.
struct StridedAxis {
  ArrayAxis axis;
  std::int64_t length;
  AxisStride stride;
};

AxisStride simplified(AxisStride stride, std::int64_t length) {
  if (stride.group == 1) return {stride.group_stride_bytes};
  const bool seamless = stride.group_stride_bytes == stride.group * stride.stride_bytes;
  return stride.group >= length || seamless ? AxisStride{stride.stride_bytes} : stride;
}

/// Fills in the strides. Those of absent axes and of length 1 follow from dense packing.
SourceLayout with_strides(SourceLayout layout, const std::vector<StridedAxis>& axes,
                          const Image& image, const Extent& box) {
  layout.channel_stride_bytes = traits(image.format.scalar).bytes;
  for (const StridedAxis& each : axes) {
    if (each.length == 1 || each.axis == ArrayAxis::cube) continue;
    const AxisStride stride = simplified(each.stride, each.length);
    const bool cubes = each.axis == ArrayAxis::slice && axes[0].axis == ArrayAxis::cube;
    const AxisStride outer = cubes ? simplified(axes[0].stride, axes[0].length) : AxisStride{};
    if (outer.group != 0 || (stride.group != 0 && (cubes || each.axis == ArrayAxis::channel))) {
      throw InputError("image.layout: gb can't split channels or cubes; use gb 1, or the length");
    }
    if (each.axis == ArrayAxis::channel) {
      layout.channel_stride_bytes = stride.stride_bytes;
    } else {
      layout.axes[static_cast<std::size_t>(each.axis)] =
          cubes ? simplified({stride.stride_bytes, 6, outer.stride_bytes}, box[2]) : stride;
    }
  }
  std::int64_t dense = block_bytes(image.format);
  for (std::size_t i = 0; i < 3; ++i) {
    if (box[i] == 1) layout.axes[i] = {dense};
    dense = checked_size("image.extent", std::abs(layout.axes[i].stride_bytes), box[i]);
  }
  return layout;
}

std::vector<StridedAxis> numpy_axes(const Image& image, const Extent& box) {
  const int channels = stored_words(image.format);
  // Of a cube array's four strides, the last is for channels if there are several.
  std::vector<std::int64_t> shape(image.strides.size(), channels == 1 ? 6 : 1);
  const std::vector<ArrayAxis> axes = array_axes(image.type, shape);
  if (axes.empty()) {
    throw InputError(fmt::format(
        "image.strides: {} strides don't suit a {} image; give one for each axis, slowest first, "
        "and perhaps one for the channels",
        shape.size(), name_of(image.type)));
  }
  const std::array<std::int64_t, 5> lengths{box[0], box[1], axes[0] == ArrayAxis::cube ? 6 : box[2],
                                            channels, image.layers};
  std::vector<StridedAxis> strided;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    strided.push_back({axes[i],
                       lengths[static_cast<std::size_t>(axes[i])],
                       {checked_size("image.strides", image.strides[i], 1)}});
  }
  return strided;
}

SourceLayout strided_layout(const Image& image, const Extent& box) {
  constexpr std::string_view key = "image.strides";
  const std::vector<StridedAxis> axes = numpy_axes(image, box);
  std::vector<StridedAxis> inner_first = axes;
  std::ranges::sort(inner_first, {},
                    [](const StridedAxis& each) { return std::abs(each.stride.stride_bytes); });
  std::int64_t span = axes.back().axis == ArrayAxis::channel ? traits(image.format.scalar).bytes
                                                             : block_bytes(image.format);
  std::int64_t padded_span = span;
  std::int64_t behind = 0;  // How far negative strides reach back from the first texel.
  for (const StridedAxis& each : inner_first) {
    if (each.length == 1) continue;
    const std::int64_t step = std::abs(each.stride.stride_bytes);
    if (step < span) {
      throw InputError(fmt::format(
          "image.strides: in [{}], {} makes texels overlap; it must be at least {}, in bytes",
          fmt::join(image.strides, ", "), each.stride.stride_bytes, span));
    }
    span = checked_size(key, each.length - 1, step, span);
    padded_span = checked_size(key, each.length, step);
    if (each.stride.stride_bytes < 0) behind += (each.length - 1) * step;
  }
  if (image.offset != 0 && image.offset < behind) {
    throw InputError(fmt::format(
        "image.offset: {} is less than the {} bytes that negative strides reach back; give the "
        "offset of the first texel, or leave it out",
        image.offset, behind));
  }
  const std::int64_t first = std::max(image.offset, behind);
  return with_strides(
      {.offset_bytes = first, .size_bytes = checked_size(key, padded_span, 1, first - behind)},
      axes, image, box);
}

/// Checks the descriptor against the image, and supplies its element size where that is left out.
void fit_nd_layout(NdLayout& layout, const Image& image) {
  if (layout.shape.extent != image.extent || layout.shape.layers != image.layers) {
    const Image described{image.type, layout.shape.extent, layout.shape.layers};
    throw InputError(
        fmt::format("image.layout: describes {} texels (width first), but the image has {}; leave "
                    "image.extent out, or make them agree",
                    fmt::join(level_box(described), " x "), fmt::join(level_box(image), " x ")));
  }
  const bool has_channels = layout.shape.channels != 0;
  if (has_channels && layout.shape.channels != stored_words(image.format)) {
    throw InputError(
        fmt::format("image.layout: has {} channels, but image.format {} has {}; make them agree",
                    layout.shape.channels, to_string(image.format), stored_words(image.format)));
  }
  const int needed = has_channels ? traits(image.format.scalar).bytes : block_bytes(image.format);
  if (layout.array.element_bytes != 0 && layout.array.element_bytes != needed) {
    throw InputError(fmt::format(
        "image.layout: its elements have {} bytes, but a {} of image.format {} has {}; make them "
        "agree, or leave the size out",
        layout.array.element_bytes, has_channels ? "channel" : "texel", to_string(image.format),
        needed));
  }
  layout.array.element_bytes = needed;
}

SourceLayout freeform_layout(const Image& image, const Extent& box) {
  NdLayout described = read_nd_layout(image.layout, image.type);
  fit_nd_layout(described, image);
  const NdSizes sizes = nd_sizes(described.array);
  SourceLayout layout{
      .offset_bytes = image.offset,
      .size_bytes = checked_size("image.layout", sizes.total_bytes, 1, image.offset)};
  std::vector<StridedAxis> axes;
  for (std::size_t i = 0; i < described.axes.size(); ++i) {
    const NdDimension& dimension = described.array.dimensions[i];
    const std::int64_t group = dimension.size_in_group();
    AxisStride stride{sizes.stride_bytes[i], group, sizes.group_stride_bytes[i]};
    // Texel 0 has the smallest label, which a descending dimension stores last.
    if (dimension.index_dir() < 0) {
      layout.offset_bytes += (group - 1) * stride.stride_bytes +
                             (dimension.size() / group - 1) * stride.group_stride_bytes;
      stride = {-stride.stride_bytes, group, -stride.group_stride_bytes};
    }
    axes.push_back({described.axes[i], dimension.size(), stride});
  }
  return with_strides(layout, axes, image, box);
}

}  // namespace

SourceLayout source_layout(const Image& image) {
  if (image.offset < 0) {
    throw InputError(fmt::format("image.offset: {} is negative; give 0 or more", image.offset));
  }
  checked_size("image.offset", image.offset, 1);
  checked_size("image.layers", image.layers, 6);
  const bool pitched = image.row_pitch != 0 || image.slice_pitch != 0;
  if (!image.layout.empty() && !image.strides.empty()) {
    throw InputError("image.layout: image.strides also says how the source lies; keep one");
  }
  if (image.layout.empty() && image.strides.empty())
    return pitched_layout(image, box_of_blocks(image.format, level_box(image)));
  if (traits(image.format.scalar).is_compressed()) {
    throw InputError(fmt::format(
        "image.{}: {} lies in rows of whole blocks; give row_pitch and slice_pitch instead",
        image.layout.empty() ? "strides" : "layout", to_string(image.format)));
  }
  if (pitched) {
    throw InputError(fmt::format("image.{}: a pitch also says how the source lies; keep one",
                                 image.layout.empty() ? "strides" : "layout"));
  }
  return (image.layout.empty() ? strided_layout : freeform_layout)(image, level_box(image));
}

std::int64_t byte_offset(const SourceLayout& layout, const Extent& position, int channel) {
  std::int64_t offset = layout.offset_bytes + channel * layout.channel_stride_bytes;
  for (std::size_t i = 0; i < 3; ++i) {
    const AxisStride& axis = layout.axes[i];
    offset += axis.group == 0 ? position[i] * axis.stride_bytes
                              : position[i] % axis.group * axis.stride_bytes +
                                    position[i] / axis.group * axis.group_stride_bytes;
  }
  return offset;
}

}  // namespace textune
