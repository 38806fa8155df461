// The generated half of an emitted header's host code: what was tuned, as assignments.

#include <fmt/ranges.h>

#include "codegen/texel_defines.hpp"
#include "codegen/user_kernel_source.hpp"
#include "emit/c_text.hpp"
#include "emit/emission.hpp"
#include "emit/kernel_names.hpp"
#include "setup/stage_table.hpp"
#include "space/launch_plan.hpp"
#include "space/placed_stage.hpp"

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
    for (std::size_t i = 0; i < std::size(values); ++i)
      set(fmt::format("{}[{}]", field, i), values[i]);
  }
  void set_layout(std::string_view field, const host::textune_layout& l) {
    code += fmt::format(
        "    const textune_layout {0} = {{{1}, {2}, {3}, {4}, {{{5}}}, {{{6}}}, {7}, {8}}};\n",
        field, l.piece_bytes, l.pieces, l.slices, l.unit_bytes, fmt::join(l.block, ", "),
        fmt::join(l.order, ", "), l.row_multiple, l.piece_side);
    set(field, field);
  }
};

// A table's field as its name and its value, for `set` and its like.
#define TEXTUNE_FIELD(table, field) #field, (table).field

host::textune_stage table_of(const Emission& emission, const EmittedVariant& variant,
                             std::size_t input) {
  return stage_table(variant.tuned.problem.inputs[input], variant.plans[input],
                     variant.checks[input], emission.dialect());
}

std::string lookup_function(std::string_view type, std::string_view parameters,
                            std::string_view object, const std::string& cases) {
  return fmt::format(
      "\nstatic inline textune_{0} textune_{0}_of({1}) {{\n  textune_{0} {2};\n  memset(&{2}, 0, "
      "sizeof {2});\n{3}  return {2};\n}}\n",
      type, parameters, object, cases);
}

std::vector<std::string> setup_handles(const Emission& emission,
                                       const std::vector<SetupStep>& steps) {
  std::vector<std::string> handles;
  for (const EmittedKernel& kernel : emission.setup_kernels(steps))
    handles.push_back(emission.language.kernel_handle(kernel.entry));
  return handles;
}

std::string input_case(const host::textune_input& input, std::size_t number) {
  Assignments in{"in."};
  in.set(TEXTUNE_FIELD(input, channels));
  in.set(TEXTUNE_FIELD(input, dimensions));
  in.set(TEXTUNE_FIELD(input, has_slices));
  in.set(TEXTUNE_FIELD(input, is_cube));
  in.set(TEXTUNE_FIELD(input, normalized));
  in.set(TEXTUNE_FIELD(input, has_levels));
  in.set_each(TEXTUNE_FIELD(input, period_factor));
  in.set_each(TEXTUNE_FIELD(input, period_shortfall));
  in.set_each(TEXTUNE_FIELD(input, group));
  in.set_each(TEXTUNE_FIELD(input, pitch_in_group));
  in.set_layout(TEXTUNE_FIELD(input, dense));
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

std::string method_case(const Emission& emission, std::size_t number, std::size_t i) {
  const EmittedVariant& variant = emission.variants[number];
  const Input& input = variant.tuned.problem.inputs[i];
  const StoragePlan& plan = variant.plans[i];
  const MemoryPlan source = source_plan(input.image);
  const host::textune_method method = table_of(emission, variant, i).method;
  constexpr std::array storages{"GLOBAL", "CONSTANT", "LINEAR", "PITCHED", "ARRAY"};
  Assignments m{"m."};
  m.set("storage", fmt::format("TEXTUNE_{}", storages[method.storage]));
  m.set(TEXTUNE_FIELD(method, copies));
  m.set(TEXTUNE_FIELD(method, narrows));
  m.set(TEXTUNE_FIELD(method, ranged));
  m.set(TEXTUNE_FIELD(method, takes_memory));
  m.set(TEXTUNE_FIELD(method, takes_upper_levels));
  m.set(TEXTUNE_FIELD(method, layers_along_y));
  m.set(TEXTUNE_FIELD(method, setup_unit_bytes));
  m.set(TEXTUNE_FIELD(method, unit_bytes));
  m.set(TEXTUNE_FIELD(method, piece_pitch));
  m.set(TEXTUNE_FIELD(method, checks_filter));
  m.set(TEXTUNE_FIELD(method, error_per_step));
  m.set(TEXTUNE_FIELD(method, error_per_span));
  m.set(TEXTUNE_FIELD(method, error_per_magnitude));
  m.set(TEXTUNE_FIELD(method, error_per_scale));
  m.set(TEXTUNE_FIELD(method, error_gain));
  m.set_layout(TEXTUNE_FIELD(method, layout));
  // These say which other sources the variant can serve.
  const bool has_setup_kernels = plan.copy || input.image.levels > 1 || variant.checks[i].any();
  m.set("has_spare", emission.has_spare(variant, i));
  m.set("alignment_bytes", has_setup_kernels ? source.unit_bytes : plan.source.unit_bytes);
  m.set("texel_pitch", compiled_stride_x_bytes(source));
  m.set("most_units", unit_limit(variant, plan));
  const SetupSteps steps = header_steps(variant, i);
  m.set_each("downsample", setup_handles(emission, steps.downsample));
  m.set_each("survey", setup_handles(emission, steps.survey));
  m.set_each("convert", setup_handles(emission, steps.convert));
  m.code += emission.language.api_settings(variant, i);
  return fmt::format("  if (variant == {} && input == {}) {{\n{}  }}\n", number, i, m.code);
}

// A kernel that is compiled once has whatever values it was compiled with.
void assign_own_parameters(Assignments& c, const Emission& emission, const Variant& variant) {
  for (const auto& [name, value] : variant.parameters) {
    const std::string tuned = emission.language.has_views ? tuned_value_macro(name) : value.macro();
    const bool is_word = parameter_type(emission, name) == "const char*";
    c.code += fmt::format("    {}parameter_{} = {};\n", c.object, name,
                          is_word ? c_string(value.text) : tuned);
  }
}

void assign_launch(Assignments& c, const Emission& emission, std::size_t number,
                   const Tuned& tuned) {
  const EmittedVariant& variant = emission.variants[number];
  c.code += fmt::format("    {}variant = {};\n", c.object, number);
  if (tuned.problem.kernel && emission.language.has_views) {
    for (int axis = 0; axis < 3; ++axis)
      c.set(fmt::format("block[{}]", axis), tuned_value_macro(block_macros[axis]));
  } else {
    c.set_each("block", tuned.variant.block);
  }
  c.set_each("outputs", outputs_per_axis(tuned.problem, tuned.variant));
  if (tuned.problem.kernel) return assign_own_parameters(c, emission, tuned.variant);
  c.set("kernel", emission.language.kernel_handle(variant.kernel));
  c.set("one_slice", writes_one_slice(tuned.problem, tuned.variant));
  c.set("most_outputs",
        variant.wide_index ? 1e18 : 2147483647.0 / block_bytes(tuned.problem.output.format));
}

void assign_source(Assignments& c, const Tuned& tuned, const StoragePlan& plan, std::size_t i) {
  const Image& image = tuned.problem.inputs[i].image;
  const host::textune_source source = placed_stage(tuned.problem.inputs[i], plan).source;
  Assignments s{fmt::format("c.sources[{}].", i)};
  s.set(TEXTUNE_FIELD(source, width));
  s.set(TEXTUNE_FIELD(source, height));
  s.set(TEXTUNE_FIELD(source, slices));
  s.set(TEXTUNE_FIELD(source, offset));
  s.set(TEXTUNE_FIELD(source, texel_pitch));
  s.set(TEXTUNE_FIELD(source, row_pitch));
  s.set(TEXTUNE_FIELD(source, slice_pitch));
  s.set(TEXTUNE_FIELD(source, channel_pitch));
  c.code += s.code;
  const bool has_every_level = image.levels > 1 && image.levels == full_levels(image.extent);
  c.set(fmt::format("levels[{}]", i), has_every_level ? 31 : image.levels);
}

void assign_limits(Assignments& c, const Tuned& tuned, const EmittedVariant& variant) {
  for (std::size_t i = 0; i < variant.plans.size(); ++i) {
    if (!variant.checks[i].any()) continue;
    c.set(fmt::format("limits[{}].max_error", i), tuned.limits[i].max_error);
    c.set(fmt::format("limits[{}].filter_share", i), tuned.limits[i].filter_share);
    c.set(fmt::format("limits[{}].familiar_bound", i), tuned.limits[i].familiar_bound);
    c.set(fmt::format("limits[{}].exact_filter", i),
          !data_check(tuned.problem.inputs[i], variant.plans[i], tuned.target).filter);
  }
}

void assign_pattern(Assignments& c, const Emission& emission, std::size_t number) {
  const Tuned& tuned = emission.results[number];
  c.set_each("output", tuned.problem.output.box);
  c.code += fmt::format("    const textune_pattern pattern = {};\n    c.pattern = pattern;\n",
                        pattern_initialiser(tuned.model));
  if (!emission.fixed_kernels[number].entry.empty())
    c.set("fixed_kernel", emission.language.kernel_handle(emission.fixed_kernels[number].entry));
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
  Assignments c{"c."};
  c.set("device", c_string(device.name));
  c.set("architecture",
        device.kind == DeviceKind::cpu ? 0 : emission.language.architecture_number(device));
  const EmittedVariant& variant = emission.variants[emission.variant_of[number]];
  assign_launch(c, emission, emission.variant_of[number], tuned);
  for (std::size_t i = 0; i < tuned.problem.inputs.size(); ++i)
    assign_source(c, tuned, variant.plans[i], i);
  assign_limits(c, tuned, variant);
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
    inputs += input_case(table_of(emission, emission.variants[0], i).input, i);
    for (std::size_t k = 0; k < emission.variants.size(); ++k)
      methods += method_case(emission, k, i);
  }
  for (std::size_t k = 0; k < emission.results.size(); ++k) choices += choice_case(emission, k);
  const std::string tables = "\n// What was tuned.\n" +
                             lookup_function("input", "int input", "in", inputs) +
                             lookup_function("method", "int variant, int input", "m", methods) +
                             lookup_function("choice", "int number", "c", choices);
  if (!emission.has_fallback) return tables;
  Assignments fallback{
      "c->",
      problem.kernel ? "" : "    c->has_tile = c->one_slice = 0;\n    c->fixed_kernel = NULL;\n"};
  assign_launch(fallback, emission, emission.variants.size() - 1, emission.variants.back().tuned);
  return fmt::format("{}\nstatic inline void textune_use_fallback(textune_choice* c) {{\n{}}}\n",
                     tables, fallback.code);
}

}  // namespace textune
