// The sampling calls of an emitted header, which lead to the variant in use or to its spare.

#include <fmt/ranges.h>

#include "backends/cuda/header.hpp"

namespace textune::cuda {
namespace {

std::string arguments_from(const std::string& binding, const std::string& descriptor,
                           const EmittedVariant& variant, std::size_t i) {
  std::vector<std::string> arguments;
  int plane = 0;
  for (const SourceParameter& parameter :
       source_parameters(variant.tuned.problem.inputs[i], variant.plans[i], dialect)) {
    using Kind = SourceParameter::Kind;
    const std::string type =
        parameter.kind == Kind::level_table ? "textune_level" : variant.scopes[i] + "::Unit";
    arguments.push_back(parameter.kind == Kind::texture
                            ? fmt::format("{}.planes[{}]", binding, plane++)
                        : parameter.kind == Kind::descriptor
                            ? descriptor
                            : fmt::format("(const {}*){}.{}", type, binding, parameter.name));
  }
  if (variant.plans[i].shaken)
    arguments.push_back(fmt::format("*(const {}::Shake*)view.shake", variant.scopes[i]));
  return fmt::format("{}", fmt::join(arguments, ", "));
}

// The lines of a call that serve variant `number`. Their test is the same for every thread.
std::string variant_branch(const Emission& emission, std::size_t number, std::size_t i,
                           const SamplingCall& call) {
  const EmittedVariant& variant = emission.variants[number];
  const auto result = [&](const std::string& binding, const std::string& descriptor) {
    return fmt::format("return {}widened({}({}, {}));\n", emission.call_prefix(i),
                       emission.name_in(variant.scopes[i], call.function),
                       arguments_from(binding, descriptor, variant, i), call.arguments);
  };
  if (emission.is_fallback(number)) return "  " + result("view.plain", "view.plain.descriptor");
  if (number + 1 == emission.variants.size())
    return "  " + result("view.chosen", "view.chosen.descriptor");
  const std::string test = variant_test(emission, number, i);
  if (!variant.plans[i].ranged())
    return fmt::format("  if ({}) {}", test, result("view.chosen", "view.chosen.descriptor"));
  return fmt::format(
      "  if ({}) {{\n    textune_descriptor descriptor = view.chosen.descriptor;\n{}    {}  }}\n",
      test, range_from_verdict("    ", "view.verdict"), result("view.chosen", "descriptor"));
}

// The macros behind SOURCE, PASS and the other calls that a user's kernel is written with.
std::string scoped_names(const Emission& emission, std::size_t i) {
  const Input& input = emission.problem().inputs[i];
  const std::string scope = scoped(emission.scope_of(input), "");
  const std::string prefix = emission.call_prefix(i);
  std::string code = "\n";
  for (const SamplingCall& call : emission.calls_of(input))
    code += fmt::format("#define {}{} {}{}\n", scope, call.function, prefix, call.name);
  const ImageType type = input.image.type;
  return code + fmt::format(
                    "typedef {0}value {1}Value;\n#define {1}PARAMETERS const textune_view {1}view\n"
                    "#define {1}ARGUMENTS {1}view\n"
                    "#define {1}extent_along(view, axis) ((axis) < {2} ? "
                    "view.chosen.descriptor.base.size[axis] : 1)\n"
                    "#define {1}layer_count(view) {3}\n"
                    "#define {1}level_count(view) view.chosen.descriptor.levels\n",
                    prefix, scope, dimensions(type),
                    has_layers(type) ? fmt::format("(view.chosen.descriptor.base.size[2] / {})",
                                                   is_cube(type) ? 6 : 1)
                                     : "1");
}

}  // namespace

std::string variant_test(const Emission& emission, std::size_t number, std::size_t input) {
  if (emission.variants.size() == 1) return "true";
  const EmittedVariant& variant = emission.variants[number];
  std::string test = fmt::format("TEXTUNE_VARIANT_OF(view) == {}", number);
  if (variant.checks[input].any()) test += " && TEXTUNE_DATA_SUITS(view)";
  if (is_constant_symbol(variant.plans[input], dialect))
    test += fmt::format(" && view.claim == {}::constant_claim", variant.scopes[input]);
  return test;
}

std::string sampling_calls_of(const Emission& emission, std::size_t input) {
  const Input& source = emission.problem().inputs[input];
  const std::string prefix = emission.call_prefix(input);
  std::string code = fmt::format("\n// ---- Sampling {}\n", source.name);
  for (const EmittedVariant& variant : emission.variants) {
    if (!is_constant_symbol(variant.plans[input], dialect) || emission.is_timed) continue;
    code += fmt::format(
        "\nnamespace {} {{\nstatic __constant__ const void* constant_claim;  // Whose texels this "
        "file has.\n}}\n",
        variant.scopes[input]);
  }
  code += fmt::format(
      "\ntypedef {0} {1}value;\n\n"
      "template <class Value>\nFUNCTION {1}value {1}widened(Value v) {{\n  {1}value wide;\n"
      "  UNROLL for (int c = 0; c < {2}; ++c) wide.c[c] = v.c[c];\n  return wide;\n}}\n",
      emission.name_in(emission.variants.back().scopes[input], "Value"), prefix,
      source.image.format.channels);
  for (const SamplingCall& call : emission.calls_of(source)) {
    code += fmt::format("\nFUNCTION {0}value {0}{1}(const textune_view& view, {2}) {{\n", prefix,
                        call.name, call.parameters);
    for (std::size_t k = 0; k < emission.variants.size(); ++k)
      code += variant_branch(emission, k, input, call);
    code += "}\n";
  }
  const bool uses_source = emission.problem().kernel && !emission.problem().has_kernel_as_written();
  return uses_source ? code + scoped_names(emission, input) : code;
}

}  // namespace textune::cuda
