#include "space/variant_notes.hpp"

#include <fmt/format.h>

#include "space/storage_plan.hpp"

namespace textune {
namespace {

void note_texture(const Input& input, const StoragePlan& plan, std::vector<std::string>& notes) {
  const TexturePlan& texture = *plan.texture;
  const Format format = input.image.format;
  if (plan.method.packing == Packing::padded && format.channels > 2) {
    notes.push_back(fmt::format("there is no {}-channel texel: padded to {}", format.channels,
                                plan.texel.pieces * plan.texel.piece.channels));
  } else if (plan.texel.pieces > 1) {
    notes.push_back(
        fmt::format("split into {} planes of {}", plan.texel.pieces, to_string(plan.texel.piece)));
  }
  if (plan.method.packing == Packing::decoded)
    notes.push_back(fmt::format("decoded once, to {}", to_string(plan.texel.piece)));
  if (texture.scale != 1) {
    notes.push_back(fmt::format("filtered as {} and scaled by {}{}",
                                name_of(texture.shape.format.scalar), texture.scale,
                                texture.bias != 0 ? fmt::format(", less {}", -texture.bias) : ""));
  }
  if (plan.texel.piece.scalar == Scalar::f64)
    notes.emplace_back("fetched as pairs of 32-bit words, and blended in f64");
  if (texture.depth_in_layers) notes.emplace_back("z is addressed and blended in software");
  if (texture.slice_axis != 0)
    notes.push_back(fmt::format("layers lie along {}, and are read at their centres",
                                "xyz"[texture.slice_axis]));
  for (int axis = 0; axis < 3; ++axis) {
    if (texture.emulated[axis]) {
      notes.push_back(fmt::format("{} along {} is done in arithmetic",
                                  name_of(input.sampler.address[axis]), "xyz"[axis]));
    }
  }
}

std::string stride_text(const AxisStride& axis) {
  if (axis.group == 0) return std::to_string(axis.stride_bytes);
  return fmt::format("{} (groups of {}, {} apart)", axis.stride_bytes, axis.group,
                     axis.group_stride_bytes);
}

}  // namespace

std::vector<std::string> variant_notes(const Problem& problem, const Variant& variant,
                                       const DeviceInfo& device) {
  std::vector<std::string> notes;
  std::int64_t extra_bytes = 0;
  std::int64_t source_bytes = 0;
  const std::vector<StoragePlan> plans = plan_storages(problem, variant, device);
  for (std::size_t i = 0; i < plans.size(); ++i) {
    for (const Refusal& reason : plans[i].copy_reasons)
      notes.push_back("needs a copy: " + reason.message());
    if (plans[i].texture) note_texture(problem.inputs[i], plans[i], notes);
    extra_bytes += plans[i].extra_bytes;
    source_bytes += plans[i].source.size_bytes;
  }
  if (extra_bytes > 0)
    notes.push_back(
        fmt::format("{} extra bytes, beside the source's {}", extra_bytes, source_bytes));
  return notes;
}

std::vector<std::string> source_notes(const Problem& problem) {
  std::vector<std::string> notes;
  for (const Input& input : problem.inputs) {
    const Image& image = input.image;
    if (image.layout.empty() && image.strides.empty() &&
        image.row_pitch + image.slice_pitch + image.offset == 0)
      continue;
    const SourceLayout layout = source_layout(image);
    notes.push_back(fmt::format(
        "{} takes {} bytes; texel 0 is at {}; strides: x {}, y {}, slice {}, channel {}",
        input.name, layout.size_bytes, layout.offset_bytes, stride_text(layout.axes[0]),
        stride_text(layout.axes[1]), stride_text(layout.axes[2]), layout.channel_stride_bytes));
  }
  return notes;
}

}  // namespace textune
