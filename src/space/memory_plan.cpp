#include "space/memory_plan.hpp"

#include <algorithm>
#include <numeric>

namespace textune {
namespace {

int widest_unit(const MemoryPlan& plan) {
  std::int64_t unit = std::gcd(16, block_bytes(plan.texel.piece));
  for (const SourceLayout& level : plan.levels) {
    unit = std::gcd(unit, level.offset_bytes);
    if (plan.texel.pieces > 1) unit = std::gcd(unit, level.channel_stride_bytes);
    for (const AxisStride& axis : level.axes) {
      unit = std::gcd(unit, std::gcd(axis.stride_bytes, axis.group_stride_bytes));
    }
  }
  return static_cast<int>(unit);
}

/// The level at `offset_bytes` in a copy, with the strides that the set-up code gives it.
SourceLayout arranged_level(const Extent& box, const MemoryPlan& plan, std::int64_t offset_bytes) {
  const host::textune_layout layout = layout_table(plan);
  host::Level placed{};
  std::ranges::copy(box, std::begin(placed.size));
  SourceLayout level{.offset_bytes = offset_bytes};
  level.size_bytes = host::textune_arrange(&placed, &layout, 0);
  level.channel_stride_bytes = placed.piece_stride;
  std::int64_t inner_bytes = layout.piece_bytes;
  for (const int axis : layout.order) {
    const int block = layout.block[axis];
    level.axes[axis] = block == 1 ? AxisStride{placed.stride[axis], 0, 0}
                                  : AxisStride{inner_bytes, block, placed.stride[axis]};
    inner_bytes *= plan.arrangement.morton != 0 ? 2 : block;
  }
  return level;
}

}  // namespace

Arrangement arrangement_of(Layout layout, ImageType type, int piece_bytes) {
  constexpr int cache_line_bytes = 128;
  const bool is_volume = type == ImageType::d3;
  switch (layout) {
    case Layout::pitched:
      return {.row_multiple = cache_line_bytes / std::gcd(cache_line_bytes, piece_bytes)};
    case Layout::tiled:
      return {.block = is_volume ? std::array{4, 4, 4} : std::array{8, 8, 1}};
    case Layout::morton:
      return {.block = is_volume ? std::array{16, 16, 16} : std::array{64, 64, 1},
              .morton = is_volume ? 3 : 2};
    case Layout::yxz:
      return {.order = {1, 0, 2}};
    case Layout::zxy:
      return {.order = {2, 0, 1}};
    default:
      return {};
  }
}

MemoryPlan source_plan(const Image& image) {
  const SourceLayout layout = source_layout(image);
  const Format format = image.format;
  const bool interleaved =
      stored_words(format) == 1 || layout.channel_stride_bytes == traits(format.scalar).bytes;
  MemoryPlan plan{
      .texel = interleaved ? StoredTexel{format} : StoredTexel{{format.scalar, 1}, format.channels},
      .levels = {layout},
      .size_bytes = layout.size_bytes};
  plan.unit_bytes = widest_unit(plan);
  return plan;
}

std::optional<MemoryPlan> regrouped(const MemoryPlan& source, const StoredTexel& texel) {
  if (source.texel == texel) return source;
  if (source.texel.pieces != 1 || texel.slices != 1 ||
      texel.piece.scalar != source.texel.piece.scalar ||
      texel.pieces * texel.piece.channels != source.texel.piece.channels) {
    return std::nullopt;
  }
  MemoryPlan plan = source;
  plan.texel = texel;
  plan.levels[0].channel_stride_bytes = block_bytes(texel.piece);
  plan.unit_bytes = widest_unit(plan);
  return plan;
}

MemoryPlan copy_plan(const Image& image, const StoredTexel& texel, const Arrangement& arrangement,
                     int first_level) {
  MemoryPlan plan{.texel = texel, .arrangement = arrangement};
  for (int number = 0; number < image.levels; ++number) {
    const SourceLayout level = arranged_level(level_box(image, number), plan, plan.size_bytes);
    if (number >= first_level) plan.size_bytes += level.size_bytes;
    plan.levels.push_back(level);
  }
  plan.unit_bytes = widest_unit(plan);
  return plan;
}

MemoryPlan chain_plan(const Image& image) { return copy_plan(image, {image.format}, {}, 1); }

host::textune_layout layout_table(const MemoryPlan& plan) {
  host::textune_layout layout{.piece_bytes = block_bytes(plan.texel.piece),
                              .pieces = plan.texel.pieces,
                              .slices = plan.texel.slices,
                              .unit_bytes = plan.unit_bytes,
                              .row_multiple = plan.arrangement.row_multiple,
                              .piece_side = traits(plan.texel.piece.scalar).block_side()};
  std::ranges::copy(plan.arrangement.block, std::begin(layout.block));
  std::ranges::copy(plan.arrangement.order, std::begin(layout.order));
  return layout;
}

bool has_plain_rows(const MemoryPlan& plan) {
  const auto& axes = plan.levels[0].axes;
  return axes[0].stride_bytes == block_bytes(plan.texel.piece) &&
         std::ranges::all_of(
             axes, [](const AxisStride& axis) { return axis.group == 0 && axis.stride_bytes > 0; });
}

Extent stored_box(const Image& image, const StoredTexel& texel, int level) {
  Extent box = level_box(image, level);
  box[2] = ceil_div(box[2], texel.slices);
  return box;
}

}  // namespace textune
