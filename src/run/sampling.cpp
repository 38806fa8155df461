#include "run/sampling.hpp"

#include <algorithm>

#include "space/legality.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

/// The pins that bear on how `input` is read, without its name in front.
Pins method_pins(const Problem& problem, const Pins& pins) {
  const Pins settings = pins_of(problem, Variant{});
  const std::string prefix = problem.inputs.front().name + ".";
  Pins kept;
  for (const auto& [key, value] : pins) {
    if (key.starts_with(prefix)) {
      kept[key.substr(prefix.size())] = value;
    } else if (settings.contains(key)) {
      kept.emplace(key, value);
    }
  }
  return kept;
}

/// From the most use of the texture unit to the least, wherever `pins` leave the choice open.
std::vector<Variant> texture_candidates(const Problem& problem, const Pins& pins,
                                        const DeviceInfo& device) {
  using enum Storage;
  std::vector<Storage> storages{array, layered, pitch2d, linear};
  if (problem.inputs.front().image.levels > 1) storages.insert(storages.begin(), mipmapped);
  std::vector<Variant> candidates;
  for (const Fetch fetch : {Fetch::hardware, Fetch::point}) {
    for (const Storage storage : storages) {
      Pins filled = pins;
      filled.emplace("storage", name_of(storage));
      filled.emplace("fetch", name_of(fetch));
      candidates.push_back(complete_variant(problem, filled, device));
    }
  }
  return candidates;
}

}  // namespace

Problem sampler_only_problem(const Problem& problem, LevelFrom level_from) {
  constexpr std::array names{"base", "lod", "gradients"};
  const Input& input = problem.inputs.front();
  const Scalar result = input.image.format.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;
  return {.inputs = {input},
          .pattern = {"trace", {{"level_from", names[static_cast<std::size_t>(level_from)]}}},
          .output = {.format = {result, input.image.format.channels}},
          .max_error = problem.max_error,
          .fixed_sizes = problem.fixed_sizes,
          .seed = problem.seed};
}

Variant sampling_variant(const Problem& problem, std::span<const Pins> pins,
                         const DeviceInfo& device, bool texture) {
  Pins chosen;
  for (const Pins& given : pins) {
    const Pins own = method_pins(problem, given);
    const bool decides = own.contains("storage") || own.contains("fetch");
    if (decides && is_texture(complete_variant(problem, own, device).methods[0].storage) != texture)
      continue;
    chosen = own;
    break;
  }
  if (!texture) return complete_variant(problem, chosen, device);
  const std::vector<Variant> candidates = texture_candidates(problem, chosen, device);
  const auto legal = std::ranges::find_if(
      candidates, [&](const Variant& variant) { return !refusal_of(problem, variant, device); });
  return legal == candidates.end() ? candidates.front() : *legal;
}

}  // namespace textune
