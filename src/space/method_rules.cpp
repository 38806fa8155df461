// The rules on one input's method that hold on any device. Each explains itself to the user.

#include <fmt/format.h>

#include <algorithm>

#include "space/as_written.hpp"
#include "space/device_rules.hpp"
#include "space/legality.hpp"

namespace textune {
namespace {

bool is_indexed(Storage storage) {
  return storage == Storage::global || storage == Storage::constant || storage == Storage::linear;
}

Ruling storage_offers_fetch(const RuleSubject& s) {
  const std::vector<Fetch> offered = fetches_of(s.method.storage);
  if (std::ranges::count(offered, s.method.fetch) > 0) return std::nullopt;
  std::string names;
  for (const Fetch fetch : offered)
    names += fmt::format("{}{}", names.empty() ? "" : " or ", name_of(fetch));
  return Refusal{
      "storage-fetch", "variant.fetch",
      fmt::format("{} storage has no {} fetch", name_of(s.method.storage), name_of(s.method.fetch)),
      "use " + names};
}

Ruling layout_applies(const RuleSubject& s) {
  const Layout layout = s.method.layout;
  const auto refuse = [&](std::string_view why) {
    return Refusal{"layout", "variant.layout", fmt::format("{} {}", name_of(layout), why),
                   "leave it out"};
  };
  if (layout == Layout::source) return std::nullopt;
  if (!is_indexed(s.method.storage))
    return refuse("applies to global, constant and linear storage only");
  const bool needs_rows =
      layout == Layout::tiled || layout == Layout::morton || layout == Layout::yxz;
  if (needs_rows && dimensions(s.image.type) == 1)
    return refuse("needs two dimensions, and the image has one");
  if (layout == Layout::zxy && level_box(s.image)[2] == 1)
    return refuse("needs depth or layers, and the image has none");
  if (layout == Layout::planar &&
      (s.plan.texel.pieces == 1 || s.method.packing != Packing::given)) {
    return refuse("needs several separate channels, and no other packing");
  }
  return std::nullopt;
}

Ruling packing_applies(const RuleSubject& s) {
  const Format format = s.image.format;
  const Packing packing = s.method.packing;
  const auto refuse = [&](std::string_view needs) {
    return Refusal{"packing", "variant.packing",
                   fmt::format("{} needs {}, and this is a {} image of {}", name_of(packing), needs,
                               name_of(s.image.type), to_string(format)),
                   "leave it out"};
  };
  const bool is_encoded = traits(format.scalar).is_encoded();
  if (packing == Packing::decoded && !is_encoded)
    return refuse("compressed blocks or packed floats");
  if (packing != Packing::decoded && packing != Packing::given && is_encoded)
    return refuse("separate channels");
  if (packing == Packing::padded && format.channels % 4 == 0) return refuse("a part-filled texel");
  if (packing == Packing::planes && s.plan.texel.pieces == 1)
    return refuse("several separate channels");
  const bool stack = has_layers(s.image.type) && !is_cube(s.image.type);
  if (packing == Packing::slices &&
      (!stack || format.channels > 1 || s.plan.texel.piece.scalar == Scalar::f64)) {
    return refuse("layers of one channel of at most 32 bits");
  }
  return std::nullopt;
}

Ruling texel_exists(const RuleSubject& s) {
  const int channels = s.image.format.channels;
  const StoredTexel& texel = s.plan.texel;
  const bool whole = texel.piece.channels != 3 && texel.pieces * texel.piece.channels == channels;
  if (!s.plan.texture || s.method.packing != Packing::given || whole ||
      traits(texel.piece.scalar).is_packed())
    return std::nullopt;
  return Refusal{"texel-channels", "image.format",
                 fmt::format("there is no {}-channel texel: a texture has 1, 2 or 4", channels),
                 "set variant.packing to padded or planes, or use global loads"};
}

Ruling narrowing_narrows(const RuleSubject& s) {
  const Scalar given = s.image.format.scalar;
  const Scalar stored = s.plan.texel.piece.scalar;
  // 32-bit integers gain hardware filtering as f32.
  const bool helps = traits(stored).bytes < traits(given).bytes ||
                     (stored == Scalar::f32 && (given == Scalar::u32 || given == Scalar::i32));
  if (s.method.narrow == Narrowing::none || (helps && !traits(given).is_packed()))
    return std::nullopt;
  return Refusal{"narrowing", "variant.narrow",
                 fmt::format("{} is no narrower than {}", name_of(stored), name_of(given)),
                 "leave it out"};
}

Ruling storage_holds_image(const RuleSubject& s) {
  const Storage storage = s.method.storage;
  if (s.image.levels > 1 && !is_indexed(storage) && storage != Storage::mipmapped) {
    return Refusal{"one-level", "image.levels",
                   fmt::format("{} storage holds 1 level, and the image has {}", name_of(storage),
                               s.image.levels),
                   "use mipmapped storage or global loads"};
  }
  if (traits(s.plan.texel.piece.scalar).is_compressed() &&
      (storage == Storage::linear || storage == Storage::pitch2d || storage == Storage::surface)) {
    return Refusal{"compressed-storage", "variant.storage",
                   fmt::format("{} storage can't hold compressed blocks", name_of(storage)),
                   "use array, layered or mipmapped storage, or the packing decoded"};
  }
  if (storage == Storage::pitch2d && dimensions(s.image.type) > 1 &&
      s.image.type != ImageType::d2) {
    return Refusal{
        "pitch2d-type", "image.type",
        fmt::format("a pitched texture is 2d, and the image is {}", name_of(s.image.type)),
        "use array or layered storage"};
  }
  if (storage == Storage::array && is_cube(s.image.type) && !s.plan.texture->hardware_cube) {
    return Refusal{"cube-array", "variant.storage",
                   "a cube array is read by direction, with the hardware's point or linear filter, "
                   "clamped or seamless",
                   "use layered storage, which finds the face in software"};
  }
  return std::nullopt;
}

Ruling seamless_is_possible(const RuleSubject& s) {
  if (!is_cube(s.image.type) || !s.input.sampler.seamless || s.plan.access == Access::texels)
    return std::nullopt;
  if (std::ranges::max(effective_filters(s.input, s.plan.access)) > Filter::linear) {
    return Refusal{"seamless-cubic", "sampler.seamless", "cubic filters don't cross a cube's edges",
                   "use the linear filter, or turn seamless off"};
  }
  if (!filters_in_hardware(s.method.fetch) ||
      (s.plan.texture->hardware_cube && s.method.fetch != Fetch::hybrid)) {
    return std::nullopt;
  }
  return Refusal{"seamless-layers", "sampler.seamless",
                 "the hardware blends across faces only in a whole cube fetch",
                 "use array storage with one filter, or texel fetches"};
}

Ruling format_can_be_filtered(const RuleSubject& s) {
  if (!s.plan.texture || !s.plan.texture->state.linear || s.plan.texture->returns_floats)
    return std::nullopt;
  if (s.plan.texel.piece.scalar == Scalar::srgb8) {
    return Refusal{"srgb-alpha", "variant.packing",
                   "repacked sRGB would have the wrong channels decoded",
                   "keep the packing as given, or use texel fetches"};
  }
  return Refusal{
      "filterable-format", "image.format",
      fmt::format(
          "the hardware can't filter {}: only floats of up to 32 bits and integers of up to 16",
          name_of(s.plan.texel.piece.scalar)),
      "use texel fetches blended in software, or narrow to f32"};
}

Ruling gather_applies(const RuleSubject& s) {
  if (s.method.fetch != Fetch::gather) return std::nullopt;
  const auto refuse = [](const char* key, std::string why) {
    return Refusal{"gather", key, std::move(why), "use texel fetches"};
  };
  if (s.image.type != ImageType::d2) {
    return refuse("image.type",
                  fmt::format("a gather reads 2d images, not {}", name_of(s.image.type)));
  }
  if (effective_filters(s.input, s.plan.access) !=
      std::array{Filter::linear, Filter::linear, Filter::point}) {
    return refuse("sampler.filter",
                  "a gather serves bilinear fetches, and this pattern and filter make none");
  }
  if (s.plan.texel.piece.scalar == Scalar::f64 ||
      (!s.plan.texture->returns_floats && traits(s.plan.texel.piece.scalar).is_packed())) {
    return refuse("image.format",
                  fmt::format("a gather can't reassemble {}", to_string(s.image.format)));
  }
  if (s.plan.texture->emulated != std::array<bool, 3>{}) {
    return refuse("sampler.address",
                  "a gather needs an address mode and border colour that the hardware has");
  }
  return std::nullopt;
}

Ruling tile_applies(const RuleSubject& s) {
  if (s.method.fetch != Fetch::tile ||
      (!s.problem.kernel && s.image.levels == 1 && !is_cube(s.image.type))) {
    return std::nullopt;
  }
  return Refusal{"tile", "variant.fetch",
                 "a tile needs a built-in pattern on one level that is not a cube",
                 "use plain loads"};
}

Ruling hybrid_applies(const RuleSubject& s) {
  if (s.method.fetch != Fetch::hybrid) return std::nullopt;
  if (s.method.narrow == Narrowing::none && s.method.packing != Packing::slices &&
      s.method.packing != Packing::decoded && !is_cube(s.image.type))
    return std::nullopt;
  return Refusal{"hybrid", "variant.fetch",
                 "a hybrid reads the source in place too, so it can't narrow, decode, pack slices "
                 "or read a cube",
                 "use the hardware fetch"};
}

Ruling level_settings_apply(const RuleSubject& s) {
  const bool hardware_levels = s.plan.texture && s.plan.texture->hardware_levels;
  if (s.method.trilinear_optimisation && !(hardware_levels && s.plan.texture->state.mip_linear)) {
    return Refusal{"trilinear-optimisation", "variant.trilinear_optimisation",
                   "the hardware blends no mip levels here", "leave it out"};
  }
  if (s.method.level_choice == LevelChoice::software &&
      !(hardware_levels && s.plan.access >= Access::gradients)) {
    return Refusal{"level-choice", "variant.level_choice", "the hardware takes no gradients here",
                   "leave it out"};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Fetch> fetches_of(Storage storage) {
  switch (storage) {
    case Storage::global:
      return {Fetch::load, Fetch::readonly, Fetch::tile};
    case Storage::constant:
      return {Fetch::load};
    case Storage::linear:
    case Storage::surface:
      return {Fetch::point};
    case Storage::array:
      return {Fetch::hardware, Fetch::point, Fetch::gather, Fetch::hybrid};
    default:
      return {Fetch::hardware, Fetch::point};
  }
}

std::optional<Refusal> method_refusal(const Problem& problem, std::size_t input,
                                      const StoragePlan& plan, const DeviceInfo& device) {
  const RuleSubject subject{
      problem, problem.inputs[input], problem.inputs[input].image, plan.method, plan, device};
  if (problem.kernel) {
    if (Ruling refusal = language_refusal(*problem.kernel, device)) return refusal;
    if (!problem.kernel->reads_inputs()) {
      if (plan.method == untouched_method(problem, input)) return std::nullopt;
      return Refusal{"no-texture", "variant", "your kernel reads no texture",
                     "give only a block and parameters"};
    }
  }
  if (plan.method.untouched) {
    if (Ruling refusal = native_refusal(problem, input, plan.method)) return refusal;
  }
  // What can't be done anywhere comes before what this device lacks.
  for (const auto rule :
       {storage_offers_fetch, layout_applies, packing_applies, texel_exists, narrowing_narrows,
        storage_holds_image, seamless_is_possible, format_can_be_filtered, gather_applies,
        tile_applies, hybrid_applies, level_settings_apply}) {
    if (Ruling refusal = rule(subject)) return refusal;
  }
  return device_refusal(subject);
}

}  // namespace textune
