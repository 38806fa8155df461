#include "space/variants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "space/legality.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

using Block = std::array<int, 3>;

constexpr std::size_t most_sweep_variants = 12;
constexpr std::size_t most_launch_shapes = 20'000;

// The default comes first.
std::vector<Block> usual_blocks(const Problem& problem) {
  const Extent& box = problem.output.box;
  const bool one_row = problem.kernel ? problem.kernel->threads[1] == "1" ||
                                            (problem.kernel->threads[1] == "height" && box[1] == 1)
                                      : box[1] == 1;
  if (one_row) return {{256, 1, 1}, {32, 1, 1}, {64, 1, 1}, {128, 1, 1}, {512, 1, 1}, {1024, 1, 1}};
  std::vector<Block> blocks{{16, 16, 1}, {8, 8, 1},   {8, 16, 1},  {8, 32, 1},
                            {16, 8, 1},  {16, 32, 1}, {32, 4, 1},  {32, 8, 1},
                            {32, 16, 1}, {32, 32, 1}, {64, 2, 1},  {64, 4, 1},
                            {64, 16, 1}, {128, 2, 1}, {128, 8, 1}, {256, 1, 1}};
  if (box[2] > 1)
    blocks.insert(blocks.end(),
                  {{8, 4, 4}, {8, 8, 4}, {8, 8, 8}, {16, 4, 4}, {32, 4, 2}, {32, 4, 4}});
  // A block far larger than the output only idles.
  const auto idles = [&](const Block& block) {
    for (int axis = 0; axis < 3 && !problem.kernel; ++axis) {
      if (block[axis] > 16 && block[axis] >= 2 * box[axis]) return true;
    }
    return false;
  };
  std::erase_if(blocks, idles);
  return blocks;
}

// A kernel that is taken as written may assume its block, so no other is tried unasked.
std::vector<Block> useful_blocks(const Problem& problem) {
  if (problem.kernel && !problem.kernel->blocks.empty()) return problem.kernel->blocks;
  std::vector<Block> blocks = usual_blocks(problem);
  if (problem.has_kernel_as_written()) blocks.resize(1);
  return blocks;
}

// Applies the pins to a variant that has the default launch shape and parameters.
Variant pinned_defaults(const Problem& problem, const Pins& pins) {
  Variant variant{.block = useful_blocks(problem)[0]};
  if (problem.kernel) variant.parameters = problem.kernel->default_parameters();
  apply_pins(problem, pins, variant);
  return variant;
}

// Copies of `base` for every combination of block, outputs per thread and user's parameters. Pinned
// settings don't vary.
std::vector<Variant> launch_shapes(const Problem& problem, const Pins& pins, const Variant& base) {
  std::vector shapes{base};
  const auto vary = [&](const std::string& key, const auto& choices, const auto& field_of) {
    if (is_pinned(pins, key)) return;
    if (shapes.size() * choices.size() > most_launch_shapes) {
      throw InputError(fmt::format(
          "kernel.parameters: with the blocks they make over {} combinations; list fewer values",
          most_launch_shapes));
    }
    std::vector<Variant> varied;
    for (Variant shape : shapes) {
      for (const auto& choice : choices) {
        field_of(shape) = choice;
        varied.push_back(shape);
      }
    }
    shapes = std::move(varied);
  };
  vary("block", useful_blocks(problem), [](Variant& v) -> Block& { return v.block; });
  if (problem.kernel) {
    for (const auto& parameter : problem.kernel->parameters) {
      vary("parameters." + parameter.first, parameter.second,
           [&](Variant& v) -> ParameterValue& { return v.parameters[parameter.first]; });
    }
  } else {
    vary("outputs_per_thread", std::array{1, 2, 4, 8},
         [](Variant& v) -> int& { return v.outputs_per_thread; });
  }
  return shapes;
}

bool is_legal(const Problem& problem, std::size_t input, const Method& method,
              const DeviceInfo& device) {
  return !method_refusal(problem, input,
                         plan_storage(problem, input, method, device, access_of(problem)), device);
}

// The first legal candidate that neither narrows nor packs slices unasked. If there is none, the
// first candidate is returned, since its refusal tells the user most.
Method natural_method(const Problem& problem, std::size_t input, const Pins& pins,
                      const DeviceInfo& device) {
  const std::vector<Method> methods = candidate_methods(problem, input, pins, device);
  const auto natural = std::ranges::find_if(methods, [&](const Method& method) {
    const bool is_a_trick =
        method.packing == Packing::slices && methods[0].packing != Packing::slices;
    return method.narrow == methods[0].narrow && !is_a_trick &&
           is_legal(problem, input, method, device);
  });
  return natural == methods.end() ? methods[0] : *natural;
}

// One set of pins for each storage and kind of load, then the experts' tricks that suit the
// problem.
std::vector<Pins> covering_pins(const Problem& problem) {
  const auto method = [](const char* storage, const char* fetch) {
    return Pins{{"storage", storage}, {"fetch", fetch}};
  };
  std::vector pins{method("global", "load"),    method("global", "readonly"),
                   Pins{{"storage", "linear"}}, Pins{{"storage", "pitch2d"}},
                   method("array", "hardware"), method("array", "point")};
  for (const char* storage : {"layered", "mipmapped", "surface", "constant"})
    pins.push_back({{"storage", storage}});
  const Input& input = problem.inputs[0];
  const Access access = access_of(problem);
  const bool is_encoded = traits(input.image.format.scalar).is_encoded();
  if (is_encoded) {
    std::erase(pins, method("array", "point"));
    for (const char* storage : {"global", input.image.levels > 1 ? "mipmapped" : "array"})
      pins.push_back({{"storage", storage}, {"packing", "decoded"}});
  }
  if (input.image.levels > 1) {
    if (!is_encoded) pins.push_back(method("mipmapped", "point"));
    // Both choices are listed, so that a device which can't choose the level has to say why.
    if (access >= Access::gradients) {
      for (const char* choice : {"software", "hardware"})
        pins.push_back({{"storage", "mipmapped"}, {"fetch", "hardware"}, {"level_choice", choice}});
    }
  } else if (input.image.format.channels == 3 && !is_encoded) {
    pins.push_back({{"storage", "array"}, {"packing", "planes"}});
  } else if (input.image.type == ImageType::d2 &&
             effective_filters(input, access)[0] == Filter::linear) {
    pins.push_back(method("array", "gather"));
  }
  return pins;
}

std::vector<Variant> covering_variants(const Problem& problem, const DeviceInfo& device) {
  if (problem.kernel && !problem.kernel->reads_inputs())
    return launch_shapes(problem, {}, complete_variant(problem, {}, device));
  std::vector<Variant> variants;
  for (const Pins& pins : covering_pins(problem)) {
    Variant variant = complete_variant(problem, pins, device);
    // A further input that can't follow the first is read by plain loads.
    for (std::size_t input = 1; input < variant.methods.size(); ++input) {
      if (!is_legal(problem, input, variant.methods[input], device)) variant.methods[input] = {};
    }
    variants.push_back(variant);
  }
  return variants;
}

}  // namespace

Variant complete_variant(const Problem& problem, const Pins& pins, const DeviceInfo& device) {
  Variant variant = pinned_defaults(problem, pins);
  for (std::size_t input = 0; input < problem.inputs.size(); ++input) {
    variant.methods[input] = natural_method(problem, input, pins, device);
  }
  const std::vector<StoragePlan> plans = plan_storages(problem, variant, device);
  if (!launch_refusal(problem, variant, plans, device)) return variant;
  // The default shape may be too large for the device or a tile, or break the user's constraints.
  for (const Variant& shape : launch_shapes(problem, pins, variant)) {
    if (!launch_refusal(problem, shape, plans, device)) return shape;
  }
  return variant;
}

std::optional<Variant> baseline_variant(const Problem& problem, const DeviceInfo& device) {
  if (!problem.baseline && !problem.has_kernel_as_written()) return std::nullopt;
  Pins pins = problem.baseline.value_or(Pins{});
  if (problem.has_kernel_as_written()) pins["untouched"] = "true";
  return complete_variant(problem, pins, device);
}

std::vector<Variant> sweep_variants(const Problem& problem, std::span<const Pins> pins,
                                    const DeviceInfo& device) {
  std::vector<Variant> listed;
  if (const auto baseline = baseline_variant(problem, device)) listed.push_back(*baseline);
  for (const Pins& set : pins) listed.push_back(complete_variant(problem, set, device));
  if (pins.empty())
    std::ranges::move(covering_variants(problem, device), std::back_inserter(listed));
  std::unordered_set<std::string> seen;
  std::erase_if(listed,
                [&](const Variant& v) { return !seen.insert(variant_id(problem, v)).second; });
  if (pins.empty() && listed.size() > most_sweep_variants) listed.resize(most_sweep_variants);
  return listed;
}

std::vector<Variant> tuning_space(const Problem& problem, std::span<const Pins> pins,
                                  const DeviceInfo& device, std::size_t input,
                                  const Variant* others) {
  static const Pins no_pins;
  std::vector<Variant> space;
  std::unordered_set<std::string> seen;
  for (const Pins& set : pins.empty() ? std::span(&no_pins, 1) : pins) {
    Variant base = complete_variant(problem, set, device);
    for (std::size_t i = 0; others != nullptr && !base.is_untouched() && i < base.methods.size();
         ++i) {
      base.methods[i] = others->methods[i];
      base.methods[i].untouched = false;
    }
    std::vector<Variant> shapes = launch_shapes(problem, set, base);
    std::vector<StoragePlan> plans = plan_storages(problem, base, device);
    for (const Method& method : candidate_methods(problem, input, set, device)) {
      plans[input] = plan_storage(problem, input, method, device, access_of(problem));
      if (method_refusal(problem, input, plans[input], device)) continue;
      for (Variant& shape : shapes) {
        shape.methods[input] = method;
        if (launch_refusal(problem, shape, plans, device)) continue;
        if (pins.size() < 2 || seen.insert(variant_id(problem, shape)).second)
          space.push_back(shape);
      }
    }
  }
  return space;
}

Variant exact_twin(const Problem& problem, Variant variant, const DeviceInfo& device) {
  variant.methods = complete_variant(problem, {}, device).methods;
  return variant;
}

}  // namespace textune
