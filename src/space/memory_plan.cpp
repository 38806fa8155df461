#include "space/memory_plan.hpp"

#include <algorithm>
#include <numeric>

namespace textune {
namespace {

int widest_unit(const MemoryPlan& plan) {
  std::int64_t unit = std::gcd(16, texel_bytes(plan.texel.piece));
  for (const SourceLayout& level : plan.levels) {
    unit = std::gcd(unit, level.offset_bytes);
    if (plan.texel.pieces > 1) unit = std::gcd(unit, level.channel_stride_bytes);
    for (const AxisStride& axis : level.axes) {
      unit = std::gcd(unit, std::gcd(axis.stride_bytes, axis.group_stride_bytes));
    }
  }
  return static_cast<int>(unit);
}

SourceLayout arranged_level(const Extent& box, const StoredTexel& texel,
                            const Arrangement& arrangement) {
  const std::int64_t piece_bytes = texel_bytes(texel.piece);
  const auto& block = arrangement.block;
  SourceLayout level;
  std::int64_t outer_bytes = piece_bytes * block[0] * block[1] * block[2];
  std::int64_t inner_bytes = piece_bytes;
  for (const int axis : arrangement.order) {
    level.axes[axis] = block[axis] == 1 ? AxisStride{outer_bytes, 0, 0}
                                        : AxisStride{inner_bytes, block[axis], outer_bytes};
    inner_bytes *= arrangement.morton != 0 ? 2 : block[axis];
    outer_bytes *=
        round_up(ceil_div(box[axis], block[axis]), axis == 0 ? arrangement.row_multiple : 1);
  }
  level.channel_stride_bytes = round_up(outer_bytes, copy_alignment_bytes);
  level.size_bytes = level.channel_stride_bytes * texel.pieces;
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
  const bool interleaved = format.channels == 1 || format.scalar == Scalar::rgb10a2 ||
                           layout.channel_stride_bytes == traits(format.scalar).bytes;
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
  plan.levels[0].channel_stride_bytes = texel_bytes(texel.piece);
  plan.unit_bytes = widest_unit(plan);
  return plan;
}

MemoryPlan copy_plan(const Image& image, const StoredTexel& texel, const Arrangement& arrangement,
                     int first_level) {
  MemoryPlan plan{.texel = texel, .arrangement = arrangement};
  for (int number = 0; number < image.levels; ++number) {
    SourceLayout level = arranged_level(stored_box(image, texel, number), texel, arrangement);
    level.offset_bytes = plan.size_bytes;
    if (number >= first_level) plan.size_bytes += level.size_bytes;
    plan.levels.push_back(level);
  }
  plan.unit_bytes = widest_unit(plan);
  return plan;
}

MemoryPlan chain_plan(const Image& image) { return copy_plan(image, {image.format}, {}, 1); }

bool has_plain_rows(const MemoryPlan& plan) {
  const auto& axes = plan.levels[0].axes;
  return axes[0].stride_bytes == texel_bytes(plan.texel.piece) &&
         std::ranges::all_of(
             axes, [](const AxisStride& axis) { return axis.group == 0 && axis.stride_bytes > 0; });
}

Extent stored_box(const Image& image, const StoredTexel& texel, int level) {
  Extent box = level_box(image, level);
  box[2] = ceil_div(box[2], texel.slices);
  return box;
}

}  // namespace textune
