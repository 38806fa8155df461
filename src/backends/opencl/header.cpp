#include "backends/opencl/header.hpp"

#include <fmt/ranges.h>

#include "backends/opencl/formats.hpp"
#include "codegen/user_kernel_source.hpp"
#include "emit/kernel_names.hpp"

namespace textune::opencl {
namespace {

// A program has one variant, and beside it the fallback where that is its spare.
std::string every_variant(const Emission& emission) {
  const std::size_t fallback = emission.variants.size() - (emission.has_fallback ? 1 : 0);
  std::set<std::string> of_fallback;
  std::string code;
  if (emission.has_fallback) {
    code = fmt::format("\n#if TEXTUNE_VARIANT == {}", fallback);
    for (std::size_t k = 0; k < fallback; ++k) {
      if (emission.has_spares(emission.variants[k]))
        code += fmt::format(" || TEXTUNE_VARIANT == {}", k);
    }
    code += "\n" + variant_code(emission, fallback, of_fallback) + "#endif\n";
  }
  for (std::size_t k = 0; k < emission.variants.size(); ++k) {
    const EmittedVariant& variant = emission.variants[k];
    std::set<std::string> written;
    if (emission.has_spares(variant)) written = of_fallback;
    code += fmt::format("\n#{} TEXTUNE_VARIANT == {}\n", k == 0 ? "if" : "elif", k);
    if (k < fallback) code += variant_code(emission, k, written);
    for (std::size_t i = 0; i < variant.plans.size(); ++i) code += sampler_of(emission, variant, i);
  }
  return code + "#endif\n";
}

std::string public_calls(const Emission& emission) {
  std::string code = "\n// ---- Sampling\n\ntypedef Gradients textune_gradients;\n";
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < emission.problem().inputs.size(); ++i) {
    const std::string scope = emission.scope_of(emission.problem().inputs[i]);
    parameters.push_back(scoped(scope, "PARAMETERS"));
    arguments.push_back(scoped(scope, "ARGUMENTS"));
    code += fmt::format("typedef {} {}value;\n", scoped(scope, "Value"), emission.call_prefix(i));
    for (const SamplingCall& call : emission.calls_of(emission.problem().inputs[i])) {
      code += fmt::format("#define {0}{1}({2}) {3}({4}, {2})\n", emission.call_prefix(i), call.name,
                          call.arguments, scoped(scope, call.function), arguments.back());
    }
  }
  return code + fmt::format("#define TEXTUNE_PARAMETERS {}\n#define TEXTUNE_ARGUMENTS {}\n",
                            fmt::join(parameters, ", "), fmt::join(arguments, ", "));
}

std::string device_code(const Emission& emission) {
  const std::string prelude = program_source(dialect, {});
  const std::string body = "\n#ifndef TEXTUNE_VARIANT\n#define TEXTUNE_VARIANT 0\n#endif\n" +
                           every_variant(emission) + public_calls(emission);
  const bool as_written = emission.problem().has_kernel_as_written();
  if (emission.problem().kernel && !as_written) {
    // The user's kernel is written with the prelude's names, which headers in one program share.
    return "#ifndef TT_PRELUDE\n#define TT_PRELUDE\n" + prelude +
           "#endif\n#undef SCOPED\n#define SCOPED(n, name) tt_##n##_##name\n" + body +
           tuned_values(emission);
  }
  // OpenCL C has no namespaces, so the prelude's names take the header's prefix.
  Renaming names;
  for (const Definition& definition : split_definitions(prelude))
    names.emplace(definition.name, scoped(emission.name, definition.name));
  if (as_written) return renamed(prelude + body, names);
  // C's float functions, such as floorf, are passed on for kernels that serve CUDA too.
  std::string float_functions = "\n";
  for (const auto& [name, prefixed] : names) {
    if (name.ends_with('f') && name.find('_') == std::string::npos)
      float_functions += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, prefixed);
  }
  return renamed(prelude + body, names) + float_functions;
}

std::string kernel_macros(const Emission& emission) {
  if (!emission.problem().kernel) return "";
  if (emission.problem().has_kernel_as_written()) return kernel_copies(emission);
  std::string code = std::string(kernel_names_heading) + "#undef SCOPED\n" + scope_macro(emission);
  const auto define = [&](const std::string& name, const std::string& value) {
    code += fmt::format("#undef {}\n{}", name, define_line(name, value));
  };
  const KernelUsage usage(emission.results[0]);
  for (const std::string& name : first_input_names()) {
    if (usage.uses(name))
      define(name, scoped(emission.scope_of(emission.problem().inputs[0]), name));
  }
  for (const auto& [name, value] : block_and_parameters(emission.results[0].variant))
    define(name, tuned_value_macro(name));
  define("CONSTANTS", constant_parameters(emission.problem(), dialect));
  return code;
}

// One copy of the device code serves both compilers: OpenCL's reads it, and the host's takes it as
// a string.
std::string header_body(const Emission& emission, const std::string& structs,
                        const std::string& host_code) {
  return "#ifndef __OPENCL_C_VERSION__\nstatic const char textune_device_code[] = "
         "R\"device(\n#endif\n\n" +
         structs + device_code(emission) + kernel_macros(emission) +
         "\n#ifndef __OPENCL_C_VERSION__\n)device\";\n\n" + structs + host_code +
         kernel_creation(emission) + "\n#endif\n";
}

std::string timed_program(const Emission& emission, KernelSource& source) {
  const Tuned& tuned = emission.results[0];
  if (tuned.variant.is_untouched()) {
    return std::string(dialect.user_preamble) + with_variant_macros(tuned.problem.kernel.value(),
                                                                    tuned.variant,
                                                                    tuned.kernel_text.value());
  }
  source.options = options_of_copy(tuned.problem.kernel.value());
  return std::string(dialect.user_preamble) + shared_structs(emission) + device_code(emission) +
         kernel_copy(emission, emission.variants[0]);
}

std::string image_settings(const EmittedVariant& variant, std::size_t input) {
  const std::optional<TexturePlan>& texture = variant.plans[input].texture;
  if (!texture) return "";
  const ImageFormat format = image_format(texture->shape.format);
  const SamplerSettings sampler = sampler_settings(texture->state);
  return api_setting("format.image_channel_order", format.order.name) +
         api_setting("format.image_channel_data_type", format.type.name) +
         api_setting("type", object_type(texture->shape.type).name) +
         api_setting("addressing", sampler.addressing.name) +
         api_setting("filter", sampler.filter.name) +
         api_setting("normalized", sampler.normalized.name);
}

}  // namespace

const HeaderLanguage header_language{
    .dialect = dialect,
    .further_host_file = "emit/opencl_arguments",
    .enclose =
        [](std::span<const Definition> definitions, const std::string& scope,
           const KernelText& text) { return in_scope(definitions, scope, text.parameter_names); },
    .kernel_in = [](const std::string& scope,
                    const std::string& entry) { return scoped(scope, entry); },
    .kernel_handle = [](const std::string& name) { return '"' + name + '"'; },
    .architecture_number = [](const DeviceInfo& /*gpu*/) { return -1; },
    .api_settings = image_settings,
    .body = header_body,
    .timed_program = timed_program,
};

}  // namespace textune::opencl
