// The sampling calls of an emitted header, which lead to the variant in use or to its spare.

#include <fmt/format.h>

#include "backends/opencl/header.hpp"

namespace textune::opencl {
namespace {

std::string call_with_spare(const Emission& emission, const EmittedVariant& variant, std::size_t i,
                            const SamplingCall& call) {
  const Input& input = emission.problem().inputs[i];
  const std::string outer = scoped(emission.scope_of(input), "");
  const std::string own = scoped(variant.scopes[i], "");
  const std::string spare = scoped(emission.variants.back().scopes[i], "");
  std::string parameters = call.parameters;
  for (std::size_t at = 0; (at = parameters.find(" = 0")) != std::string::npos;)
    parameters.erase(at, 4);
  std::string code = fmt::format(
      "\nFUNCTION {1}Value {0}{2}({0}PARAMETERS, {3}) {{\n"
      "  if ({0}verdict->falls_back) return {1}{2}({1}ARGUMENTS, {4});\n",
      outer, spare, call.function, parameters, call.arguments);
  std::string range;
  if (variant.plans[i].ranged()) {
    code += fmt::format("  textune_descriptor descriptor = {}descriptor;\n", own) +
            range_from_verdict("  ", outer + "verdict");
    range = fmt::format("    const textune_descriptor {}descriptor = descriptor;\n", own);
  }
  return code +
         fmt::format(
             "  {{\n{0}    const {1}Value v = {1}{2}({1}ARGUMENTS, {3});\n    {4}Value wide;\n"
             "    UNROLL for (int c = 0; c < {5}; ++c) wide.c[c] = v.c[c];\n"
             "    return wide;\n  }}\n}}\n",
             range, own, call.function, call.arguments, spare, input.image.format.channels);
}

}  // namespace

std::string sampler_of(const Emission& emission, const EmittedVariant& variant, std::size_t input) {
  const Input& source = emission.problem().inputs[input];
  const std::string outer = scoped(emission.scope_of(source), "");
  const std::string own = scoped(variant.scopes[input], "");
  const std::string spare = scoped(emission.variants.back().scopes[input], "");
  const bool has_spare = emission.has_spare(variant, input);
  std::string code = fmt::format("\n// The sampler of {}.\n", source.name);
  const auto alias = [&](std::string_view name, const std::string& scope) {
    code += fmt::format("#define {}{} {}{}\n", outer, name, scope, name);
  };
  const bool own_kernel = emission.problem().kernel.has_value();
  for (const std::string& name : own_kernel && !emission.problem().has_kernel_as_written()
                                     ? first_input_names()
                                     : std::vector<std::string>{"Value"})
    alias(name, has_spare ? spare : own);
  if (own_kernel) {
    code += fmt::format(
        "#define {0}extent_along(arguments, axis) {1}extent_along({1}ARGUMENTS, axis)\n"
        "#define {0}layer_count(arguments) {1}layer_count({1}ARGUMENTS)\n"
        "#define {0}level_count(arguments) {1}level_count({1}ARGUMENTS)\n",
        outer, own);
  }
  if (!has_spare) {
    alias("PARAMETERS", own);
    alias("ARGUMENTS", own);
    for (const SamplingCall& call : emission.calls_of(source)) alias(call.function, own);
    return code;
  }
  code += fmt::format(
      "#define {0}PARAMETERS {1}PARAMETERS, {2}PARAMETERS, GLOBAL const textune_verdict* RESTRICT "
      "{0}verdict\n#define {0}ARGUMENTS {1}ARGUMENTS, {2}ARGUMENTS, {0}verdict\n",
      outer, own, spare);
  for (const SamplingCall& call : emission.calls_of(source))
    code += call_with_spare(emission, variant, input, call);
  return code;
}

}  // namespace textune::opencl
