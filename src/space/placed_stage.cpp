#include "space/placed_stage.hpp"

namespace textune {
namespace {

host::textune_source source_table(const Image& image, const MemoryPlan& source) {
  const SourceLayout& layout = source.levels[0];
  const auto pitch = [&](int axis) {
    const AxisStride& stride = layout.axes[axis];
    return stride.group == 0 ? stride.stride_bytes : stride.group_stride_bytes;
  };
  const Extent box = level_box(image);
  return {.width = static_cast<int>(box[0]),
          .height = static_cast<int>(box[1]),
          .slices = static_cast<int>(box[2]),
          .levels = image.levels,
          .offset = layout.offset_bytes,
          .row_pitch = pitch(1),
          .slice_pitch = pitch(2),
          .texel_pitch = pitch(0),
          .channel_pitch = source.texel.pieces > 1 ? layout.channel_stride_bytes : 0};
}

host::textune_input input_table(const Input& input, const MemoryPlan& source) {
  const Image& image = input.image;
  host::textune_input table{.channels = image.format.channels,
                            .dimensions = dimensions(image.type),
                            .has_slices = has_slices(image.type),
                            .is_cube = is_cube(image.type),
                            .normalized = input.sampler.normalized || is_cube(image.type),
                            .has_levels = image.levels > 1,
                            .dense = layout_table(chain_plan(image))};
  for (int axis = 0; axis < 3; ++axis) {
    const Address mode = input.sampler.address[axis];
    table.period_factor[axis] = mode == Address::mirror || mode == Address::mirror101 ? 2 : 1;
    table.period_shortfall[axis] = mode == Address::mirror101 ? 2 : 0;
    const AxisStride& stride = source.levels[0].axes[axis];
    table.group[axis] = stride.group;
    table.pitch_in_group[axis] = stride.group == 0 ? 0 : stride.stride_bytes;
  }
  return table;
}

host::textune_storage storage_kind(const StoragePlan& plan) {
  if (plan.in_array()) return host::TEXTUNE_ARRAY;
  if (plan.texture)
    return plan.method.storage == Storage::linear ? host::TEXTUNE_LINEAR : host::TEXTUNE_PITCHED;
  return plan.method.storage == Storage::constant ? host::TEXTUNE_CONSTANT : host::TEXTUNE_GLOBAL;
}

host::textune_method method_table(const Image& image, const StoragePlan& plan,
                                  const MemoryPlan& source) {
  const std::int64_t piece_pitch = plan.source.levels[0].channel_stride_bytes;
  return {.storage = storage_kind(plan),
          .copies = plan.copy.has_value(),
          .narrows = plan.method.narrow != Narrowing::none,
          .ranged = plan.ranged(),
          .layers_along_y = plan.texture && plan.texture->slice_axis == 1,
          .setup_unit_bytes = source.unit_bytes,
          .unit_bytes = plan.memory().unit_bytes,
          .piece_pitch = source.texel.pieces == 1 ? static_cast<int>(piece_pitch) : 0,
          .layout = layout_table(plan.copy.value_or(copy_plan(image, plan.texel, {})))};
}

}  // namespace

host::textune_stage placed_stage(const Input& input, const StoragePlan& plan) {
  const MemoryPlan source = source_plan(input.image);
  host::textune_stage stage{.source = source_table(input.image, source),
                            .input = input_table(input, source),
                            .method = method_table(input.image, plan, source)};
  host::textune_place_levels(&stage);
  return stage;
}

}  // namespace textune
