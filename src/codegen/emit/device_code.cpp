// The part of an emitted header that the device's compiler reads.

#include <fmt/ranges.h>

#include <set>

#include "codegen/emit/emission.hpp"
#include "codegen/tokens.hpp"
#include "codegen/user_kernel_source.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

// Further inputs have their names in their calls.
std::string call_prefix(const Emission& emission, std::size_t input) {
  return input == 0 ? "textune_" : "textune_" + emission.problem().inputs[input].name + "_";
}

std::string setup_code(const Emission& emission, const EmittedVariant& variant,
                       std::set<std::string>& written) {
  std::string code;
  for (std::size_t i = 0; i < variant.plans.size(); ++i) {
    const Input& input = variant.tuned.problem.inputs[i];
    for (const auto& steps : {mip_steps(with_built_levels(input), variant.tuned.target),
                              copy_steps(input, variant.plans[i], emission.language)}) {
      for (const EmittedKernel& kernel : emission.setup_kernels(steps)) {
        if (written.insert(kernel.entry).second) code += "\n// A set-up kernel.\n" + kernel.text;
      }
    }
  }
  return code;
}

std::string variant_code(const Emission& emission, std::size_t number,
                         std::set<std::string>& written) {
  const EmittedVariant& variant = emission.variants[number];
  const bool is_fallback = number + 1 == emission.variants.size();
  std::string code = fmt::format("\n// ---- Variant {}: {}{}\n", number,
                                 describe(variant.tuned.problem, variant.tuned.variant),
                                 is_fallback ? ", as the fallback" : "");
  code += variant.code + setup_code(emission, variant, written);
  for (std::size_t k = 0; k < emission.results.size(); ++k) {
    const EmittedKernel& fixed = emission.fixed_kernels[k];
    if (emission.variant_of[k] == static_cast<int>(number) && !fixed.entry.empty() &&
        written.insert(fixed.entry).second) {
      code += "\n// The kernel again, with one result's sizes compiled in.\n" + fixed.text;
    }
  }
  return code;
}

// What the user's kernel took from textune as macros.
std::string own_parameters(const Emission& emission, const EmittedVariant& emitted) {
  if (!emission.problem().kernel) return "";
  const Variant& variant = emitted.tuned.variant;
  Defines defines;
  for (int axis = 0; axis < 3; ++axis) defines.set(block_macros[axis], variant.block[axis]);
  for (const auto& [name, value] : variant.parameters) defines.set(name, value);
  defines.set("CONSTANTS",
              emission.is_cuda() ? "" : opencl_constant_parameters(emission.problem()));
  return defines.text();
}

// CUDA compiles the user's kernel once, so its macros can't follow the choice at run time.
std::string own_parameters_for_cuda(const Emission& emission) {
  const std::string first = own_parameters(emission, emission.variants[0]);
  std::string code;
  for (std::size_t k = 1; k + 1 < emission.variants.size(); ++k) {
    code += fmt::format("#{} TEXTUNE_VARIANT == {}\n{}", k == 1 ? "if" : "elif", k,
                        own_parameters(emission, emission.variants[k]));
  }
  return code.empty() ? first : code + "#else\n" + first + "#endif\n";
}

// So that the kernel which was tuned compiles after the header, unchanged.
std::string own_kernel_names(const Emission& emission, const std::string& value_scope) {
  std::string code = fmt::format(
      "\n// The names that your kernel was written with.\n#undef SCOPED\n#define SCOPED(n, name) "
      "tt_{}_##n##_##name\n",
      emission.name);
  for (const std::string& alias : first_input_names())
    code += fmt::format("#define {} {}\n", alias, emission.name_in(value_scope, alias));
  return code;
}

std::string arguments_from_view(const Input& input, const StoragePlan& plan,
                                const std::string& scope) {
  std::vector<std::string> arguments;
  int plane = 0;
  for (const SourceParameter& parameter : source_parameters(input, plan, Backend::cuda)) {
    using Kind = SourceParameter::Kind;
    const std::string type =
        parameter.kind == Kind::level_table ? "textune_level" : scope + "::Unit";
    arguments.push_back(parameter.kind == Kind::texture ? fmt::format("view.planes[{}]", plane++)
                        : parameter.kind == Kind::descriptor
                            ? "view.descriptor"
                            : fmt::format("(const {}*)view.{}", type, parameter.name));
  }
  return fmt::format("{}", fmt::join(arguments, ", "));
}

// Each call branches on the view's variant, which is the same for every thread.
std::string cuda_calls(const Emission& emission, std::size_t i) {
  const Input& input = emission.problem().inputs[i];
  const std::string scope = emission.scope_of(input);
  const std::string prefix = call_prefix(emission, i);
  std::string code = fmt::format(
      "\n// ---- Sampling {0}\n\ntypedef {1} {2}value;\n\n"
      "template <class Value>\nFUNCTION {2}value {2}widened(Value v) {{\n  {2}value wide;\n"
      "  UNROLL for (int c = 0; c < {3}; ++c) wide.c[c] = v.c[c];\n  return wide;\n}}\n",
      input.name, emission.name_in(emission.variants.back().scopes[i], "Value"), prefix,
      input.image.format.channels);
  for (const SamplingCall& call : emission.calls_of(emission.problem().inputs[i])) {
    code += fmt::format("\nFUNCTION {0}value {0}{1}(const textune_view& view, {2}) {{\n", prefix,
                        call.name, call.parameters);
    for (std::size_t k = 0; k < emission.variants.size(); ++k) {
      const EmittedVariant& variant = emission.variants[k];
      const std::string test = k + 1 == emission.variants.size()
                                   ? ""
                                   : fmt::format("if (TEXTUNE_VARIANT_OF(view) == {}) ", k);
      code += fmt::format(
          "  {}return {}widened({}({}, {}));\n", test, prefix,
          emission.name_in(variant.scopes[i], call.function),
          arguments_from_view(variant.tuned.problem.inputs[i], variant.plans[i], variant.scopes[i]),
          call.arguments);
    }
    code += "}\n";
    if (emission.problem().kernel)
      code += fmt::format("#define {} {}{}\n", scoped(scope, call.function), prefix, call.name);
  }
  if (!emission.problem().kernel) return code;
  const ImageType type = input.image.type;
  return code + fmt::format(
                    "\ntypedef {0}value {1}Value;\n#define {1}PARAMETERS const textune_view "
                    "{1}view\n#define {1}ARGUMENTS {1}view\n"
                    "#define {1}extent_along(view, axis) ((axis) < {2} ? "
                    "view.descriptor.base.size[axis] : 1)\n"
                    "#define {1}layer_count(view) {3}\n#define {1}level_count(view) "
                    "view.descriptor.levels\n",
                    prefix, scoped(scope, ""), dimensions(type),
                    has_layers(type)
                        ? fmt::format("(view.descriptor.base.size[2] / {})", is_cube(type) ? 6 : 1)
                        : "1");
}

std::vector<Definition> needed_by(const std::vector<Definition>& prelude, const std::string& code) {
  const std::vector<std::string_view> tokens = tokens_of(code);
  const std::set<std::string> used(tokens.begin(), tokens.end());
  return reachable(prelude, std::vector(used.begin(), used.end()));
}

std::string cuda_device_code(const Emission& emission) {
  const bool own_kernel = emission.problem().kernel.has_value();
  std::vector<Definition> prelude = split_definitions(program_source(Backend::cuda, {}));
  // Namespaces keep the variants apart.
  std::ranges::find(prelude, "SCOPED", &Definition::name)->text =
      "\n#define SCOPED(n, name) name\n";
  std::set<std::string> written;
  std::string body;
  for (std::size_t k = 0; k < emission.variants.size(); ++k)
    body += variant_code(emission, k, written);
  for (std::size_t i = 0; i < emission.problem().inputs.size(); ++i)
    body += cuda_calls(emission, i);
  if (!own_kernel) prelude = needed_by(prelude, body + " Gradients");
  std::string code = fmt::format("{}\nnamespace textune_detail {{\n{}{}",
                                 kernel_file("emit/cuda_view.h"), joined(prelude), body);
  std::string exported = "typedef textune_detail::Gradients textune_gradients;\n";
  for (std::size_t i = 0; i < emission.problem().inputs.size(); ++i) {
    exported += fmt::format("using textune_detail::{}value;\n", call_prefix(emission, i));
    for (const SamplingCall& call : emission.calls_of(emission.problem().inputs[i]))
      exported += fmt::format("using textune_detail::{}{};\n", call_prefix(emission, i), call.name);
  }
  code +=
      "\n}  // namespace textune_detail\n\n#ifdef __NVCC__\n#pragma nv_diagnostic pop\n#endif\n\n" +
      exported;
  if (own_kernel) {
    return code + "using namespace textune_detail;\n" +
           own_kernel_names(emission, emission.variants.back().scopes[0]) +
           own_parameters_for_cuda(emission);
  }
  code += "\n";
  for (const Definition& definition : prelude) {
    if (definition.text.find("#define " + definition.name) != std::string::npos)
      code += fmt::format("#undef {}\n", definition.name);
  }
  return code;
}

std::string opencl_device_code(const Emission& emission) {
  // Headers in one program share the prelude.
  std::string code = "#ifndef TT_PRELUDE\n#define TT_PRELUDE\n" +
                     program_source(Backend::opencl, {}) +
                     "#endif\n\n#ifndef TEXTUNE_VARIANT\n#define TEXTUNE_VARIANT 0\n#endif\n";
  for (std::size_t k = 0; k < emission.variants.size(); ++k) {
    std::set<std::string> written;
    code += fmt::format("\n#{} TEXTUNE_VARIANT == {}\n{}{}", k == 0 ? "if" : "elif", k,
                        own_parameters(emission, emission.variants[k]),
                        variant_code(emission, k, written));
  }
  code += "#endif\n\n// ---- Sampling\n\ntypedef Gradients textune_gradients;\n";
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < emission.problem().inputs.size(); ++i) {
    const std::string scope = emission.scope_of(emission.problem().inputs[i]);
    parameters.push_back(scoped(scope, "PARAMETERS"));
    arguments.push_back(scoped(scope, "ARGUMENTS"));
    code += fmt::format("typedef {} {}value;\n", scoped(scope, "Value"), call_prefix(emission, i));
    for (const SamplingCall& call : emission.calls_of(emission.problem().inputs[i])) {
      code +=
          fmt::format("#define {0}{1}({2}) {3}({4}, {2})\n", call_prefix(emission, i), call.name,
                      call.arguments, scoped(scope, call.function), arguments.back());
    }
  }
  code += fmt::format("#define TEXTUNE_PARAMETERS {}\n#define TEXTUNE_ARGUMENTS {}\n",
                      fmt::join(parameters, ", "), fmt::join(arguments, ", "));
  return emission.problem().kernel
             ? code + own_kernel_names(emission, emission.variants.back().scopes[0])
             : code;
}

}  // namespace

std::string device_code(const Emission& emission) {
  return emission.is_cuda() ? cuda_device_code(emission) : opencl_device_code(emission);
}

}  // namespace textune
