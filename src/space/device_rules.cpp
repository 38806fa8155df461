#include "space/device_rules.hpp"

#include <fmt/format.h>

namespace textune {
namespace {

constexpr auto software_taps_advice = "set variant.level_choice to software, or use global loads";

Ruling device_has_features(const RuleSubject& s) {
  std::vector<Feature> needed;
  if (s.plan.double_precision || s.image.format.scalar == Scalar::f64 ||
      s.problem.output.format.scalar == Scalar::f64) {
    needed.push_back(Feature::f64);
  }
  if (const auto& texture = s.plan.texture) {
    const ArrayShape& shape = texture->shape;
    const bool layers = shape.type == ImageType::d1_array || shape.type == ImageType::d2_array;
    for (const auto& [wanted, feature] :
         {std::pair{true, Feature::textures},
          {s.method.storage == Storage::linear, Feature::linear_texture},
          {s.method.storage == Storage::pitch2d, Feature::pitch2d},
          {shape.mipmapped, Feature::mipmaps},
          {texture->hardware_cube, Feature::cubemaps},
          {texture->hardware_cube && texture->state.linear && !texture->state.seamless,
           Feature::cube_seams},
          {texture->state.anisotropy > 1, Feature::anisotropy},
          {shape.gather, Feature::gather},
          {shape.surface, Feature::surfaces},
          {s.input.sampler.skip_zero_weights && texture->state.linear, Feature::skip_zero_weights},
          {layers && texture->state.normalized, Feature::normalized_layers}}) {
      if (wanted) needed.push_back(feature);
    }
  }
  for (const Feature feature : needed) {
    const auto lack = s.device.lacks.find(feature);
    if (lack == s.device.lacks.end()) continue;
    if (feature == Feature::skip_zero_weights) {
      return Refusal{"device-skip_zero_weights", "variant.fetch",
                     lack->second + ", which sampler.skip_zero_weights forbids",
                     "use texel fetches or global loads"};
    }
    if (feature == Feature::anisotropy) {
      return Refusal{"device-anisotropy", "sampler.anisotropy", lack->second, software_taps_advice};
    }
    const bool is_format = feature == Feature::f64;
    return Refusal{fmt::format("device-{}", name_of(feature)),
                   is_format ? "image.format" : "variant.storage", lack->second,
                   is_format ? "use f32" : "use another storage, or global loads"};
  }
  return std::nullopt;
}

Ruling device_has_format(const RuleSubject& s) {
  if (!s.plan.texture) return std::nullopt;
  const Format format = s.plan.texture->shape.format;
  auto lack = s.device.format_lack(format, name_of(s.method.storage));
  if (!lack && s.plan.texture->state.linear) lack = s.device.format_lack(format, filtered_use);
  if (!lack) return std::nullopt;
  return Refusal{"device-format", "image.format", fmt::format("{}: {}", to_string(format), *lack),
                 traits(format.scalar).is_encoded()
                     ? "use the packing decoded, or global loads"
                     : "use another packing, texel fetches or global loads"};
}

Ruling anisotropy_fits(const RuleSubject& s) {
  const int limit = s.device.limits.max_anisotropy;
  if (!s.plan.texture || s.plan.texture->state.anisotropy <= limit) return std::nullopt;
  return Refusal{
      "anisotropy-limit", "sampler.anisotropy",
      fmt::format("anisotropy {} exceeds the limit of {}", s.plan.texture->state.anisotropy, limit),
      software_taps_advice};
}

// Kernels hold a position along one axis in 32 bits, and a mirror's period is twice the size.
Ruling axes_can_be_indexed(const RuleSubject& s) {
  const Extent box = level_box(s.image);
  for (int axis = 0; axis < 3; ++axis) {
    const Address mode = s.input.sampler.address[axis];
    const std::int64_t limit =
        mode == Address::clamp || mode == Address::border ? 2'147'000'000 : 1 << 29;
    if (box[axis] <= limit) continue;
    return Refusal{
        "axis-length", "image.extent",
        fmt::format("{} texels along {} exceed the limit of {}", box[axis], "xyz"[axis], limit),
        "describe the data as an image of more dimensions"};
  }
  return std::nullopt;
}

std::string limit_name(const RuleSubject& s) {
  const ArrayShape& shape = s.plan.texture->shape;
  if (!s.plan.in_array() || shape.linear_tiling) return std::string(name_of(s.method.storage));
  if (shape.gather) return "gather";
  return fmt::format("{}{}",
                     shape.mipmapped ? "mipmapped_"
                     : shape.surface ? "surface_"
                                     : "",
                     name_of(shape.type));
}

std::string_view advice_for_extent(const RuleSubject& s, int axis) {
  const bool layered = s.method.storage == Storage::layered;
  if (axis == 2 && layered && !is_cube(s.image.type)) {
    return "use array storage, which takes more slices, work in batches, or use global loads";
  }
  if (axis >= dimensions(s.image.type)) return "work in batches, or use global loads";
  if (s.image.type == ImageType::d3 && !layered) {
    return "split the image, permute its axes, use 2d or layered storage where it fits, or use "
           "global loads";
  }
  return "split the image, permute its axes, or use global loads";
}

Ruling extent_fits(const RuleSubject& s) {
  if (!s.plan.texture) return std::nullopt;
  const std::string name = limit_name(s);
  const auto limit = s.device.limits.max_box.find(name);
  if (limit == s.device.limits.max_box.end()) return std::nullopt;
  if (s.method.storage == Storage::linear) {
    const MemoryPlan& memory = s.plan.memory();
    const std::int64_t texels =
        (memory.size_bytes - memory.levels[0].offset_bytes) / block_bytes(memory.texel.piece);
    if (texels <= limit->second[0]) return std::nullopt;
    return Refusal{"texture-extent", "image.extent",
                   fmt::format("{} texels exceed the limit of {} for a linear texture", texels,
                               limit->second[0]),
                   "split the data, or use global loads"};
  }
  const TexturePlan& texture = *s.plan.texture;
  for (int axis = 0; axis < 3; ++axis) {
    if (texture.shape.box[axis] <= limit->second[axis]) continue;
    const bool layers = axis >= dimensions(s.image.type);
    const char* count = is_cube(s.image.type) ? "face count" : "layer count";
    return Refusal{
        "texture-extent", layers ? "image.layers" : "image.extent",
        fmt::format("{} {} exceeds the limit of {} for {} storage ({})",
                    layers ? count : std::array{"width", "height", "depth"}[axis],
                    texture.shape.box[axis], limit->second[axis], name_of(s.method.storage), name),
        std::string(advice_for_extent(s, axis))};
  }
  return std::nullopt;
}

Ruling pitch_fits(const RuleSubject& s) {
  const std::int64_t limit = s.device.limits.max_pitch_bytes;
  if (s.method.storage != Storage::pitch2d || s.plan.in_array() || limit == 0) return std::nullopt;
  const std::int64_t pitch =
      s.plan.memory().levels[0].axes[s.plan.texture->slice_axis == 1 ? 2 : 1].stride_bytes;
  if (pitch <= limit) return std::nullopt;
  return Refusal{"pitch-limit", "image.row_pitch",
                 fmt::format("row pitch {} exceeds the limit of {}", pitch, limit),
                 "use array storage or global loads"};
}

}  // namespace

Ruling device_refusal(const RuleSubject& subject) {
  for (const auto rule : {axes_can_be_indexed, device_has_features, device_has_format,
                          anisotropy_fits, extent_fits, pitch_fits}) {
    if (Ruling refusal = rule(subject)) return refusal;
  }
  return std::nullopt;
}

}  // namespace textune
