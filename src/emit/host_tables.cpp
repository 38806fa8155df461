// The generated half of an emitted header's host code: what was tuned, as assignments.

#include <fmt/ranges.h>

#include "codegen/texel_defines.hpp"
#include "codegen/user_kernel_source.hpp"
#include "emit/c_text.hpp"
#include "emit/emission.hpp"
#include "emit/kernel_names.hpp"
#include "space/launch_plan.hpp"

namespace textune {
namespace {

// Lines such as `m.copies = 1;` for a struct that starts out zeroed.
struct Assignments {
  std::string object;
  std::string code;

  template <class Value>
  void set(std::string_view field, const Value& value) {
    const std::string text = fmt::format("{}", value);
    if (text == "0" || text == "false" || text == "0.0f") return;
    code += fmt::format("    {}{} = {};\n", object, field, text == "true" ? "1" : text);
  }
  template <class Values>
  void set_each(std::string_view field, const Values& values) {
    for (std::size_t i = 0; i < values.size(); ++i) set(fmt::format("{}[{}]", field, i), values[i]);
  }
  void set_layout(std::string_view field, const MemoryPlan& plan) {
    const Arrangement& a = plan.arrangement;
    code += fmt::format(
        "    const textune_layout {0} = {{{1}, {2}, {3}, {4}, {{{5}}}, {{{6}}}, {7}}};\n", field,
        texel_bytes(plan.texel.piece), plan.texel.pieces, plan.texel.slices, plan.unit_bytes,
        fmt::join(a.block, ", "), fmt::join(a.order, ", "), a.row_multiple);
    set(field, field);
  }
};

std::string lookup_function(std::string_view type, std::string_view parameters,
                            std::string_view object, const std::string& cases) {
  return fmt::format(
      "\nstatic inline textune_{0} textune_{0}_of({1}) {{\n  textune_{0} {2};\n  memset(&{2}, 0, "
      "sizeof {2});\n{3}  return {2};\n}}\n",
      type, parameters, object, cases);
}

std::string kernel_handle(const Emission& emission, const std::string& entry) {
  return emission.is_cuda() ? "(const void*)textune_detail::" + entry : "\"" + entry + "\"";
}

std::vector<std::string> setup_handles(const Emission& emission,
                                       const std::vector<SetupStep>& steps) {
  std::vector<std::string> handles;
  for (const EmittedKernel& kernel : emission.setup_kernels(steps))
    handles.push_back(kernel_handle(emission, kernel.entry));
  return handles;
}

std::string input_case(const Input& input, std::size_t number) {
  const Image& image = input.image;
  Assignments in{"in."};
  in.set("channels", image.format.channels);
  in.set("dimensions", dimensions(image.type));
  in.set("has_slices", has_slices(image.type));
  in.set("is_cube", is_cube(image.type));
  in.set("normalized", input.sampler.normalized || is_cube(image.type));
  in.set("has_levels", image.levels > 1);
  for (int axis = 0; axis < 3; ++axis) {
    const Address mode = input.sampler.address[axis];
    in.set(fmt::format("period_factor[{}]", axis),
           mode == Address::mirror || mode == Address::mirror101 ? 2 : 1);
    in.set(fmt::format("period_less[{}]", axis), mode == Address::mirror101 ? 2 : 0);
  }
  in.set_layout("dense", chain_plan(image));
  return fmt::format("  if (input == {}) {{\n{}  }}\n", number, in.code);
}

// The most loads that the kernels' indices, or the storage itself, can span.
std::int64_t unit_limit(const EmittedVariant& variant, const StoragePlan& plan) {
  const auto& boxes = variant.tuned.target.limits.max_box;
  if (plan.method.storage == Storage::constant)
    return round_up(plan.memory().size_bytes, 16) / plan.memory().unit_bytes;
  if (plan.method.storage == Storage::linear && boxes.contains("linear"))
    return boxes.at("linear")[0];
  return variant.wide_index ? std::int64_t{1} << 62 : (std::int64_t{1} << 31) - 1;
}

const char* storage_name(const StoragePlan& plan) {
  if (plan.in_array()) return "TEXTUNE_ARRAY";
  if (plan.texture)
    return plan.method.storage == Storage::linear ? "TEXTUNE_LINEAR" : "TEXTUNE_PITCHED";
  return plan.method.storage == Storage::constant ? "TEXTUNE_CONSTANT" : "TEXTUNE_GLOBAL";
}

void assign_check(Assignments& m, const DataCheck& check) {
  m.set("narrows", check.narrows);
  if (check.any()) m.set("error_gain", check.gain);
  if (!check.filter) return;
  m.set("checks_filter", 1);
  m.set("error_per_step", check.filter->per_step);
  m.set("error_per_span", check.filter->per_span);
  m.set("error_per_magnitude", check.filter->per_magnitude);
  m.set("error_per_scale", check.filter->per_scale);
}

std::string method_case(const Emission& emission, std::size_t number, std::size_t i) {
  const EmittedVariant& variant = emission.variants[number];
  const Input& input = variant.tuned.problem.inputs[i];
  const StoragePlan& plan = variant.plans[i];
  const MemoryPlan source = source_plan(input.image);
  Assignments m{"m."};
  m.set("storage", storage_name(plan));
  m.set("copies", plan.copy.has_value());
  m.set("ranged", plan.ranged());
  m.set("has_spare", emission.has_spare(variant, i));
  assign_check(m, variant.checks[i]);
  for (const SourceParameter& parameter : source_parameters(input, plan, emission.language)) {
    m.set("takes_memory", parameter.kind == SourceParameter::Kind::memory);
    m.set("takes_upper_levels", parameter.kind == SourceParameter::Kind::upper_levels);
  }
  const bool has_setup_kernels = plan.copy || input.image.levels > 1 || variant.checks[i].any();
  m.set("setup_unit_bytes", source.unit_bytes);
  m.set("alignment_bytes", has_setup_kernels ? source.unit_bytes : plan.source.unit_bytes);
  m.set("unit_bytes", plan.memory().unit_bytes);
  m.set("texel_pitch", compiled_stride_x_bytes(source));
  if (plan.source.texel != source.texel)
    m.set("piece_pitch", plan.source.levels[0].channel_stride_bytes);
  m.set("most_units", unit_limit(variant, plan));
  m.set_layout("layout", plan.copy.value_or(copy_plan(input.image, plan.texel, {})));
  const HeaderSteps steps = header_steps(emission, variant, i);
  m.set_each("downsample", setup_handles(emission, steps.downsample));
  m.set_each("survey", setup_handles(emission, steps.survey));
  m.set_each("convert", setup_handles(emission, steps.convert));
  if (is_constant_symbol(plan, emission.language)) {
    const std::string scope = "textune_detail::" + variant.scopes[i];
    m.set("texture.symbol", scope + "::constant_memory");
    m.set("texture.claim_symbol", "&" + scope + "::constant_claim");
    m.code += "    static std::atomic<bool> claims[textune_most_devices];\n";
    m.set("texture.claims", "claims");
  }
  if (plan.texture) m.code += texture_settings(input, plan, emission.language);
  return fmt::format("  if (variant == {} && input == {}) {{\n{}  }}\n", number, i, m.code);
}

// In CUDA they are whatever the user's kernel is compiled with.
void assign_own_parameters(Assignments& c, const Emission& emission, const Variant& variant) {
  for (const auto& [name, value] : variant.parameters) {
    c.code += fmt::format("    {}parameter_{} = {};\n", c.object, name,
                          emission.is_cuda() ? tuned_value_macro(name) : std::to_string(value));
  }
}

void assign_launch(Assignments& c, const Emission& emission, std::size_t number,
                   const Tuned& tuned) {
  const EmittedVariant& variant = emission.variants[number];
  c.code += fmt::format("    {}variant = {};\n", c.object, number);
  if (tuned.problem.kernel && emission.is_cuda()) {
    for (int axis = 0; axis < 3; ++axis)
      c.set(fmt::format("block[{}]", axis), tuned_value_macro(block_macros[axis]));
  } else {
    c.set_each("block", tuned.variant.block);
  }
  c.set_each("outputs", outputs_per_axis(tuned.problem, tuned.variant));
  if (tuned.problem.kernel) return assign_own_parameters(c, emission, tuned.variant);
  c.set("kernel", kernel_handle(emission, variant.kernel));
  c.set("one_slice", writes_one_slice(tuned.problem, tuned.variant));
  c.set("most_outputs",
        variant.wide_index ? 1e18 : 2147483647.0 / texel_bytes(tuned.problem.output.format));
}

void assign_source(Assignments& c, const Tuned& tuned, std::size_t i) {
  const Image& image = tuned.problem.inputs[i].image;
  const MemoryPlan source = source_plan(image);
  const KernelLevel level = kernel_level(tuned.problem.inputs[i], source.levels[0], 1, 0);
  Assignments s{fmt::format("c.sources[{}].", i)};
  s.set("width", level.size[0]);
  s.set("height", level.size[1]);
  s.set("slices", level.size[2]);
  s.set("offset", level.offset);
  s.set("texel_pitch", level.stride[0]);
  s.set("row_pitch", level.stride[1]);
  s.set("slice_pitch", level.stride[2]);
  if (source.texel.pieces > 1) s.set("channel_pitch", level.piece_stride);
  c.code += s.code;
  const bool has_every_level = image.levels > 1 && image.levels == full_levels(image.extent);
  c.set(fmt::format("levels[{}]", i), has_every_level ? 31 : image.levels);
}

void assign_limits(Assignments& c, const Tuned& tuned, const EmittedVariant& variant) {
  bool exact_filter = true;
  for (std::size_t i = 0; i < variant.plans.size(); ++i) {
    if (!variant.checks[i].any()) continue;
    c.set(fmt::format("limits[{}].max_error", i), tuned.limits[i].max_error);
    c.set(fmt::format("limits[{}].filter_share", i), tuned.limits[i].filter_share);
    c.set(fmt::format("limits[{}].familiar_bound", i), tuned.limits[i].familiar_bound);
    exact_filter &= !data_check(tuned.problem.inputs[i], variant.plans[i], tuned.target).filter;
  }
  c.set("exact_filter", exact_filter);
}

void assign_pattern(Assignments& c, const Emission& emission, std::size_t number) {
  const Tuned& tuned = emission.results[number];
  c.set_each("output", tuned.problem.output.box);
  c.code += fmt::format("    const textune_pattern pattern = {};\n    c.pattern = pattern;\n",
                        pattern_initialiser(tuned.model));
  if (!emission.fixed_kernels[number].entry.empty())
    c.set("fixed_kernel", kernel_handle(emission, emission.fixed_kernels[number].entry));
  const StoragePlan& plan = emission.variants[emission.variant_of[number]].plans[0];
  if (plan.method.fetch != Fetch::tile) return;
  c.set("has_tile", 1);
  const TilePlan tile = plan_tile(tuned.problem, tuned.variant, plan);
  for (int k = 0; k < 12; ++k)
    c.set(fmt::format("tile_map[{}]", k), float_literal(tile.start[k / 4][k % 4]));
}

std::string choice_case(const Emission& emission, std::size_t number) {
  const Tuned& tuned = emission.results[number];
  const DeviceInfo& device = tuned.measured_on;
  const bool is_numbered = emission.is_cuda() && device.architecture.starts_with("sm_");
  Assignments c{"c."};
  c.set("device", c_string(device.name));
  c.set("architecture", device.kind == DeviceKind::cpu ? 0
                        : is_numbered                  ? std::atoi(device.architecture.c_str() + 3)
                                                       : -1);
  assign_launch(c, emission, emission.variant_of[number], tuned);
  for (std::size_t i = 0; i < tuned.problem.inputs.size(); ++i) assign_source(c, tuned, i);
  assign_limits(c, tuned, emission.variants[emission.variant_of[number]]);
  if (!tuned.problem.kernel) assign_pattern(c, emission, number);
  return fmt::format("  if (number == {}) {{\n{}  }}\n", number, c.code);
}

}  // namespace

std::string host_tables(const Emission& emission) {
  const Problem& problem = emission.problem();
  std::string inputs;
  std::string methods;
  std::string choices;
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    inputs += input_case(problem.inputs[i], i);
    for (std::size_t k = 0; k < emission.variants.size(); ++k)
      methods += method_case(emission, k, i);
  }
  for (std::size_t k = 0; k < emission.results.size(); ++k) choices += choice_case(emission, k);
  Assignments fallback{
      "c->",
      problem.kernel ? "" : "    c->has_tile = c->one_slice = 0;\n    c->fixed_kernel = NULL;\n"};
  assign_launch(fallback, emission, emission.variants.size() - 1, emission.variants.back().tuned);
  return "\n// What was tuned.\n" + lookup_function("input", "int input", "in", inputs) +
         lookup_function("method", "int variant, int input", "m", methods) +
         lookup_function("choice", "int number", "c", choices) +
         fmt::format("\nstatic inline void textune_use_fallback(textune_choice* c) {{\n{}}}\n",
                     fallback.code);
}

}  // namespace textune
