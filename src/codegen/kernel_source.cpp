#include "codegen/kernel_source.hpp"

#include <fmt/ranges.h>

#include <set>

#include "codegen/conditionals.hpp"
#include "codegen/content_names.hpp"
#include "codegen/isolation.hpp"
#include "codegen/texel_defines.hpp"
#include "model/fingerprint.hpp"
#include "space/launch_plan.hpp"

namespace textune {
namespace {

std::string label_of(const Method& method) {
  return fmt::format("{}_{}", name_of(method.storage), name_of(method.fetch));
}

MemoryPlan output_plan(const Output& output) {
  return copy_plan({.type = ImageType::d3, .extent = output.box, .format = output.format},
                   {output.format}, {});
}

void define_launch(Defines& defines, const Problem& problem, const Variant& variant,
                   const Dialect& dialect) {
  const auto outputs = outputs_per_axis(problem, variant);
  const Extent span = block_span(problem, variant);
  bool whole_blocks = problem.fixed_sizes;
  for (int axis = 0; axis < 3; ++axis) {
    defines.set("OUTPUTS", axis, outputs[axis]);
    whole_blocks &= problem.output.box[axis] % span[axis] == 0;
  }
  defines.set("ONE_SLICE", writes_one_slice(problem, variant));
  defines.set("WHOLE_BLOCKS", whole_blocks);
  const int threads = variant.block[0] * variant.block[1] * variant.block[2];
  defines.set("BLOCK_THREADS", dialect.compiles_in_block_size ? threads : 0);
}

/// The sampling calls for a kernel that has one input, whose names so need no scope.
const std::vector<Definition>& unscoped_calls() {
  static const std::vector<Definition> calls = [] {
    std::vector<Definition> macros = split_definitions(kernel_file("prelude/api.h"));
    std::erase_if(macros,
                  [](const Definition& d) { return d.text.find("#define") == d.text.npos; });
    std::ranges::find(macros, "SCOPED", &Definition::name)->text = "#define SCOPED(n, name) name\n";
    return macros;
  }();
  return calls;
}

}  // namespace

std::string pattern_initialiser(const PatternModel& model) {
  std::vector<std::string> fields;
  for (const PatternField& field : model.fields) {
    const auto* whole = std::get_if<std::int32_t>(&field.value);
    fields.push_back(whole != nullptr ? std::to_string(*whole)
                                      : float_literal(std::get<float>(field.value)));
  }
  return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

const std::vector<std::string>& first_input_names() {
  static const std::vector<std::string> names{"Value",     "Real",        "CHANNELS", "value_zero",
                                              "value_add", "value_scale", "value_mad"};
  return names;
}

const std::vector<std::string>& sampling_calls() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all = first_input_names();
    for (const Definition& macro : split_definitions(kernel_file("prelude/api.h")))
      all.push_back(macro.name);
    return all;
  }();
  return names;
}

std::vector<Definition> specialised(const KernelText& text, const std::vector<std::string>& roots) {
  static const std::vector<Definition> api = split_definitions(kernel_file("prelude/api.h"));
  std::string whole = fmt::format("{}\n{}", kernel_file("sampling/names.h"), text.defines.text());
  for (const std::string& file : text.files) whole.append("\n").append(kernel_file(file));
  return reachable(split_definitions(resolve_conditionals(whole)), roots, api);
}

KernelSource finish_kernel(const KernelText& text, const std::string& entry,
                           const std::string& label) {
  std::vector<Definition> definitions = specialised(text, {entry});
  definitions.insert(definitions.begin(), unscoped_calls().begin(), unscoped_calls().end());
  definitions = reachable(std::move(definitions), {&entry, 1});
  const std::string scope =
      fmt::format("{}_{:010x}", label, Fingerprint().add(joined(definitions)).value() >> 24);
  const Renaming known_to_the_host{{entry, scoped(scope, entry)},
                                   {"constant_memory", scoped(scope, "constant_memory")}};
  return {.entry = scoped(scope, entry),
          .definitions = named_by_content(definitions, known_to_the_host),
          .scopes = {scope}};
}

void KernelSource::isolate(const Dialect& dialect) {
  if (!dialect.batches_user_kernels) return;
  isolated_text = isolated(joined(definitions), launched, entry).value_or("");
  alone = isolated_text.empty();
}

std::string program_source(const Dialect& dialect, std::span<const KernelSource> kernels) {
  std::string source;
  // A kernel that is taken as written must not meet the prelude's names.
  if (kernels.empty() || kernels[0].launched.empty()) {
    source = fmt::format("{}\n{}", kernel_file(fmt::format("prelude/{}.h", dialect.name)),
                         kernel_file("prelude/api.h"));
  }
  // Isolated kernels come first, so that they meet none of the other kernels' macros.
  const bool isolates = kernels.size() > 1;
  for (const KernelSource& kernel : kernels) source += isolates ? kernel.isolated_text : "";
  std::set<std::string_view> written;
  for (const KernelSource& kernel : kernels) {
    if (isolates && !kernel.isolated_text.empty()) continue;
    for (const Definition& definition : kernel.definitions) {
      if (!written.contains(definition.name)) source += definition.text;
    }
    for (const Definition& definition : kernel.definitions) {
      if (!definition.name.empty()) written.insert(definition.name);
    }
  }
  return source;
}

KernelText pattern_text(const Problem& problem, const Variant& variant, const StoragePlan& plan,
                        const PatternModel& model, const Dialect& dialect,
                        std::int64_t most_units) {
  const MemoryPlan output = output_plan(problem.output);
  KernelText text = sampler_text(problem.inputs[0], plan, dialect, problem.fixed_sizes,
                                 std::max(most_units, output.size_bytes / output.unit_bytes));
  text.files.insert(text.files.end(),
                    {"patterns/shared.h", fmt::format("patterns/{}.h", problem.pattern.name),
                     "setup/encode.h", "entry/pattern_kernel.h"});
  define_writing(text.defines, output);
  define_launch(text.defines, problem, variant, dialect);
  for (const auto& [name, value] : pattern_defines(problem)) text.defines.set(name, value);
  if (problem.fixed_sizes) {
    text.defines.set("FIXED_PATTERN", pattern_initialiser(model));
    text.defines.set("FIXED_BOX", fmt::format("{{{}, 0}}", fmt::join(problem.output.box, ", ")));
  }
  if (plan.method.fetch == Fetch::tile) {
    const Extent box = plan_tile(problem, variant, plan).box;
    for (int axis = 0; axis < 3; ++axis) text.defines.set("TILE", axis, box[axis]);
  }
  return text;
}

KernelSource pattern_kernel(const Problem& problem, const Variant& variant, const StoragePlan& plan,
                            const PatternModel& model, const Dialect& dialect) {
  KernelSource kernel = finish_kernel(pattern_text(problem, variant, plan, model, dialect),
                                      "pattern_kernel", label_of(plan.method));
  kernel.alone = is_constant_symbol(plan, dialect);
  return kernel;
}

KernelSource probe_kernel(const Input& input, StoragePlan plan, LevelFrom level_from,
                          const Dialect& dialect) {
  // A tile holds the same numbers as plain loads bring, and takes the same arguments.
  if (plan.method.fetch == Fetch::tile) plan.method.fetch = Fetch::load;
  KernelText text = sampler_text(input, plan, dialect, false);
  text.files.emplace_back("entry/probe_kernel.h");
  text.defines.set("PROBES_LOD", level_from == LevelFrom::lod);
  text.defines.set("PROBES_GRADIENTS", level_from == LevelFrom::gradients);
  KernelSource kernel = finish_kernel(text, "probe_kernel", label_of(plan.method));
  kernel.alone = is_constant_symbol(plan, dialect);
  return kernel;
}

std::string named_sampler(const Problem& problem, std::size_t input, const StoragePlan& plan,
                          const Dialect& dialect) {
  const std::string& name = problem.inputs[input].name;
  const KernelText text = sampler_text(problem.inputs[input], plan, dialect, problem.fixed_sizes);
  std::string source = in_scope(specialised(text, sampling_calls()), name, text.parameter_names);
  if (input > 0) return source;
  for (const std::string& alias : first_input_names())
    source += fmt::format("#define {} {}\n", alias, scoped(name, alias));
  return source;
}

}  // namespace textune
