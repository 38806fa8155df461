// Which methods are worth trying for an input.

#include <algorithm>

#include "space/as_written.hpp"
#include "space/legality.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

std::vector<Layout> useful_layouts(const Image& image, Storage storage) {
  std::vector layouts{Layout::source};
  if (storage != Storage::global && storage != Storage::linear) return layouts;
  const MemoryPlan source = source_plan(image);
  const int bytes = block_bytes(image.format);
  if (source.levels[0].axes != chain_plan(image).levels[0].axes || source.texel.pieces > 1 ||
      source.unit_bytes != chain_plan(image).unit_bytes) {
    layouts.push_back(Layout::row_major);
  }
  if (dimensions(image.type) > 1) {
    const int multiple = arrangement_of(Layout::pitched, image.type, bytes).row_multiple;
    if (image.extent[0] % multiple != 0) layouts.push_back(Layout::pitched);
    layouts.insert(layouts.end(), {Layout::tiled, Layout::morton, Layout::yxz});
  }
  if (level_box(image)[2] > 1) layouts.push_back(Layout::zxy);
  if (image.format.channels > 1 && storage == Storage::global) layouts.push_back(Layout::planar);
  return layouts;
}

std::vector<Packing> useful_packings(const Image& image, Storage storage,
                                     const DeviceInfo& device) {
  if (traits(image.format.scalar).is_encoded()) return {Packing::given, Packing::decoded};
  const bool textured = is_texture(storage);
  const int channels = image.format.channels;
  const bool ragged = channels > 2 && channels % 4 != 0;
  std::vector<Packing> packings;
  if (!textured || !ragged) packings.push_back(Packing::given);
  // Some runtimes have no two-channel textures, or misread one of a single channel.
  const bool lacked = textured && channels <= 2 && !device.lacks_formats.empty() &&
                      (channels == 2 || device.lacks_formats.contains(to_string(image.format)));
  if (ragged || lacked) packings.push_back(Packing::padded);
  if (textured && channels > 1 && (ragged || lacked)) packings.push_back(Packing::planes);
  if (channels == 1 && image.layers > 1) packings.push_back(Packing::slices);
  return packings;
}

}  // namespace

std::vector<Method> candidate_methods(const Problem& problem, std::size_t input, const Pins& pins,
                                      const DeviceInfo& device) {
  const Image& image = problem.inputs[input].image;
  Variant pinned;
  apply_pins(problem, pins, pinned);
  if (problem.has_kernel_as_written() &&
      (pinned.methods[input].untouched || !problem.kernel->reads_inputs())) {
    pinned.methods[input] = untouched_method(problem, input);
    apply_pins(problem, pins, pinned);
    return {pinned.methods[input]};
  }
  std::vector methods{pinned.methods[input]};
  // Multiplies the list by the choices for one setting, unless it is pinned.
  const auto vary = [&](std::string_view key, auto field, const auto& choices_for) {
    if (is_pinned(pins, key, &problem.inputs[input])) return;
    std::vector<Method> varied;
    for (Method method : methods) {
      for (const auto choice : choices_for(method)) {
        method.*field = choice;
        varied.push_back(method);
      }
    }
    methods = std::move(varied);
  };
  const auto has_levels = [&](const Method& m) {
    return image.levels > 1 && m.storage == Storage::mipmapped && m.fetch == Fetch::hardware;
  };
  const bool fetch_is_pinned = is_pinned(pins, "fetch", &problem.inputs[input]);
  vary("storage", &Method::storage, [&](const Method& m) {
    std::vector<Storage> storages = all_of<Storage>();
    std::erase_if(storages, [&](Storage s) {
      return fetch_is_pinned && std::ranges::count(fetches_of(s), m.fetch) == 0;
    });
    return storages;
  });
  vary("narrow", &Method::narrow, [&](const Method&) {
    return problem.max_error.value_or(0) > 0 ? all_of<Narrowing>() : std::vector{Narrowing::none};
  });
  vary("fetch", &Method::fetch, [](const Method& m) { return fetches_of(m.storage); });
  vary("packing", &Method::packing,
       [&](const Method& m) { return useful_packings(image, m.storage, device); });
  vary("layout", &Method::layout, [&](const Method& m) {
    return m.fetch == Fetch::tile ? std::vector{Layout::source} : useful_layouts(image, m.storage);
  });
  vary("level_choice", &Method::level_choice, [&](const Method& m) {
    return has_levels(m) ? all_of<LevelChoice>() : std::vector{LevelChoice::hardware};
  });
  vary("trilinear_optimisation", &Method::trilinear_optimisation, [&](const Method& m) {
    return has_levels(m) ? std::vector{0, 1} : std::vector{0};
  });
  vary("texture_quarters", &Method::texture_quarters, [](const Method& m) {
    return m.fetch == Fetch::hybrid ? std::vector{2, 1, 3} : std::vector{2};
  });
  return methods;
}

}  // namespace textune
