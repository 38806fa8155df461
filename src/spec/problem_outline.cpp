#include "spec/problem_outline.hpp"

#include <algorithm>

#include "data/holes.hpp"
#include "model/fingerprint.hpp"
#include "space/problem_defaults.hpp"
#include "space/problem_meaning.hpp"
#include "spec/input_outline.hpp"
#include "spec/kernel_inputs.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

/// How many levels the files hold. `outline_image` leaves a chain's count in the image.
std::int64_t level_files(const Input& input) {
  if (input.file_per == FilePer::chain) return input.image.levels;
  return input.file_per == FilePer::level ? std::ssize(input.data) : 1;
}

bool has_setting_shown_by(const Settings& given, std::string_view pattern) {
  bool found = false;
  for_each_member<Sampler>([&](Key key, auto /*member*/) {
    if (given[key] != nullptr && key.row().shown_by == pattern) found = true;
  });
  return found;
}

/// The plainest pattern that reads the image, shows what the spec sets, and has its parameters.
const PatternKind* suitable_pattern(const Draft& draft, const Input& input) {
  const Settings& given = draft.top();
  const bool minifies = given.get<std::int64_t>("image.levels", level_files(input)) > 1 ||
                        given.get<std::int64_t>("image.levels", 1) == all_levels ||
                        has_setting_shown_by(given, "footprint");
  const bool samples = has_setting_shown_by(given, "warp");
  const auto suits = [&](const PatternKind& pattern) {
    return std::ranges::count(pattern.image_types, input.image.type) > 0 &&
           std::ranges::all_of(draft.parameters, [&](const Setting* parameter) {
             return find_parameter(pattern, parameter->field.key) != nullptr;
           });
  };
  for (const char* name : {minifies ? "footprint" : samples ? "warp" : "stream", "warp"}) {
    if (suits(*find_pattern(name))) return find_pattern(name);
  }
  const auto found = std::ranges::find_if(pattern_kinds(), suits);
  return found != pattern_kinds().end() ? &*found : find_pattern("warp");
}

const Pattern& pattern_with_defaults(const PatternKind& kind) {
  static const std::vector<Pattern> patterns = [] {
    std::vector<Pattern> all;
    for (const PatternKind& each : pattern_kinds()) {
      Pattern& pattern = all.emplace_back(Pattern{each.name});
      for (const PatternParameter& parameter : each.parameters) {
        pattern.parameters[parameter.name] = parameter.fallback;
      }
    }
    return all;
  }();
  return patterns[&kind - pattern_kinds().data()];
}

void outline_pattern(const Draft& draft, const PatternKind& kind, const SpecFiles* files,
                     Pattern& pattern) {
  const Pattern& plain = pattern_with_defaults(kind);
  if (pattern.name != plain.name || pattern.parameters.size() != plain.parameters.size()) {
    pattern = plain;
  }
  // The maps now have the same keys, so walking them in step saves a search for each.
  auto fallback = plain.parameters.begin();
  for (auto& [name, value] : pattern.parameters) value = (fallback++)->second;
  for (const Setting* given : draft.parameters) {
    const auto slot = pattern.parameters.find(given->field.key);
    if (slot == pattern.parameters.end()) continue;
    if (const auto* number = std::get_if<double>(&given->value)) {
      slot->second = *number;
    } else if (const auto* text = std::get_if<std::string>(&given->value)) {
      slot->second = files != nullptr ? files->marked(*text) : *text;
    } else {
      slot->second = given->as<std::vector<double>>();
    }
  }
}

void outline_levels(const Settings& given, bool full_by_default, Input& input) {
  const std::int64_t usual = level_files(input) > 1 ? level_files(input)
                             : full_by_default      ? all_levels
                                                    : 1;
  const std::int64_t levels = given.get("image.levels", usual);
  input.image.levels =
      levels == all_levels ? full_levels(input.image.extent) : static_cast<int>(levels);
}

/// A problem from a results file says so where its data had holes, and then holds to that even if
/// the files are gone. Any other data is looked at afresh.
void outline_holes(const Settings& given, const SpecFiles* files, Input& input) {
  const bool recorded = files == nullptr && given["sampler.skip_zero_weights"] != nullptr;
  input.has_holes = recorded ? given.get("image.has_holes", false) : data_has_holes(input);
  input.sampler.skip_zero_weights =
      given.get("sampler.skip_zero_weights", can_read_non_finite(input));
}

/// Null where the input has no levels for the flag to blend.
const Setting* trilinear_flag(const Draft& draft, const Problem& problem, std::size_t input) {
  return problem.inputs[input].image.levels > 1
             ? draft.inputs[input]["sampler.trilinear_optimisation"]
             : nullptr;
}

}  // namespace

const PatternParameter* find_parameter(const PatternKind& pattern, std::string_view name) {
  const auto found = std::ranges::find(pattern.parameters, name, &PatternParameter::name);
  return found == pattern.parameters.end() ? nullptr : &*found;
}

void outline_problem(const Draft& draft, const DeviceInfo* device, SpecFiles* files,
                     Problem& problem) {
  const Settings& top = draft.top();
  const auto* kernel = top.find<std::shared_ptr<const UserKernel>>("kernel");
  const PatternKind* named =
      top["pattern.name"] ? &pattern_kinds()[top["pattern.name"]->as<std::size_t>()] : nullptr;
  const PatternKind* chosen = named;
  problem.kernel = kernel ? std::optional(**kernel) : std::nullopt;
  const bool has_textures = kernel && files && (*kernel)->as_written() && (*kernel)->reads_inputs();
  if (has_textures) connect_inputs(draft, files->reads_of(*kernel), *problem.kernel);
  problem.inputs.resize(draft.inputs.size());
  for (std::size_t i = 0; i < draft.inputs.size(); ++i) {
    const Settings& given = draft.inputs[i];
    Input& input = problem.inputs[i];
    Image& image = input.image;
    std::vector<TextureRead> reads;
    if (has_textures) {
      reads = reads_of_input(*problem.kernel, files->reads_of(*kernel),
                             given.get<std::string>("inputs.name", ""), draft.inputs.size());
    }
    const bool sized =
        outline_image(given, i == 0 ? named : nullptr, type_for_reads(reads), files, input);
    if (has_textures) settle_format(given, reads, input);
    if (chosen == nullptr && kernel == nullptr) chosen = suitable_pattern(draft, input);
    const PatternKind* reader = i == 0 ? chosen : nullptr;
    if (image.layers == 0) image.layers = default_layers(image.type, reader);
    if (!sized) image.extent = default_extent(image, reader, device);
    outline_levels(given, i == 0 && named != nullptr && named->full_levels_by_default, input);
    input.sampler = outline_sampler(given, image.type);
    outline_holes(given, files, input);
  }
  if (has_textures) settle_samplers(draft, files->reads_of(*kernel), problem);
  if (kernel && files) problem.kernel->file = files->marked(problem.kernel->file);
  outline_pattern(draft, kernel ? *find_pattern(Pattern().name) : *chosen, files, problem.pattern);
  top.fill_members(problem);
}

Output outline_output(const Draft& draft, const Problem& problem, const TableShapes& tables,
                      const DeviceInfo* device) {
  const Settings& given = draft.top();
  const Image& image = problem.inputs.front().image;
  Output output{default_output_box(problem, tables, device),
                given.get("output.format", default_output_format(image.format))};
  if (output.format.channels == 1) output.format.channels = image.format.channels;

  // Layers and faces are no part of an extent, so they stay unless a third side is given.
  const std::int64_t layers = image.type == ImageType::d3 ? 1 : level_box(image)[2];
  const std::int64_t kept_slices = output.box[2] == layers ? layers : 1;
  if (const auto* sides = given.find<std::vector<std::int64_t>>("output.extent")) {
    output.box = {1, 1, kept_slices};
    std::ranges::copy(*sides, output.box.begin());
  } else if (const auto* side = given.find<std::int64_t>("output.extent")) {
    output.box = {*side, output.box[1] > 1 ? *side : 1,
                  output.box[2] > kept_slices ? *side : kept_slices};
  }
  return output;
}

std::vector<Pins> pinned_variants(const Draft& draft, const Problem& problem) {
  auto variants = draft.top().get<std::vector<Pins>>("variant", {});
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const Setting* flag = trilinear_flag(draft, problem, i);
    if (flag == nullptr) continue;
    const std::string prefix = problem.inputs.size() > 1 ? problem.inputs[i].name + "." : "";
    if (variants.empty()) {
      variants = {{{prefix + "storage", "global"}}, {{prefix + "storage", "mipmapped"}}};
    }
    for (Pins& pins : variants) {
      const auto storage = pins.find(prefix + "storage");
      if (storage != pins.end() && storage->second != "mipmapped") continue;
      pins.emplace(prefix + "trilinear_optimisation", flag->as<bool>() ? "true" : "false");
    }
  }
  return variants;
}

std::uint64_t pins_fingerprint(const Draft& draft, const Problem& problem) {
  Fingerprint print;
  if (const Setting* variant = draft.top()["variant"]) print.add(variant->fingerprint);
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    if (const Setting* flag = trilinear_flag(draft, problem, i)) print.add(i, flag->fingerprint);
  }
  return print.value();
}

}  // namespace textune
