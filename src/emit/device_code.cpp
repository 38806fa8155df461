// The part of an emitted header that the device's compiler reads.

#include <fmt/ranges.h>

#include <set>

#include "emit/emission.hpp"
#include "emit/kernel_names.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

std::string setup_code(const Emission& emission, const EmittedVariant& variant,
                       std::set<std::string>& written) {
  std::string code;
  for (std::size_t i = 0; i < variant.plans.size(); ++i) {
    const HeaderSteps all = header_steps(emission, variant, i);
    for (const auto* steps : {&all.downsample, &all.survey, &all.convert}) {
      for (const EmittedKernel& kernel : emission.setup_kernels(*steps)) {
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

std::string cuda_device_code(const Emission& emission) {
  const std::size_t inputs = emission.problem().inputs.size();
  std::vector<Definition> prelude = split_definitions(program_source(Backend::cuda, {}));
  // Namespaces keep the variants apart.
  std::ranges::find(prelude, "SCOPED", &Definition::name)->text =
      "\n#define SCOPED(n, name) name\n";
  std::set<std::string> written;
  std::string body;
  for (std::size_t k = 0; k < emission.variants.size(); ++k)
    body += variant_code(emission, k, written);
  for (std::size_t i = 0; i < inputs; ++i) body += cuda_calls(emission, i);
  if (!emission.problem().kernel) prelude = needed_by(prelude, body + " Gradients");
  std::string exported = "typedef textune_detail::Gradients textune_gradients;\n";
  for (std::size_t i = 0; i < inputs; ++i) {
    exported += fmt::format("using textune_detail::{}value;\n", emission.call_prefix(i));
    for (const SamplingCall& call : emission.calls_of(emission.problem().inputs[i]))
      exported += fmt::format("using textune_detail::{}{};\n", emission.call_prefix(i), call.name);
  }
  return fmt::format(
             "{}{}\n#ifdef __NVCC__\n#pragma nv_diagnostic pop\n#endif\n",
             kernel_file("emit/cuda_view.h"),
             apart_from_macros(fmt::format(
                 "namespace textune_detail {{\n{}{}{}\n}}  // namespace textune_detail\n\n{}",
                 joined(prelude), body, cuda_kernel_declarations(emission), exported))) +
         tuned_values(emission);
}

// A program has one variant, and beside it the fallback where that is its spare.
std::string opencl_variants(const Emission& emission) {
  const std::size_t fallback = emission.variants.size() - 1;
  std::string code = fmt::format("\n#if TEXTUNE_VARIANT == {}", fallback);
  for (std::size_t k = 0; k < fallback; ++k) {
    if (emission.has_spares(emission.variants[k]))
      code += fmt::format(" || TEXTUNE_VARIANT == {}", k);
  }
  std::set<std::string> of_fallback;
  code += "\n" + variant_code(emission, fallback, of_fallback) + "#endif\n";
  for (std::size_t k = 0; k <= fallback; ++k) {
    const EmittedVariant& variant = emission.variants[k];
    std::set<std::string> written;
    if (emission.has_spares(variant)) written = of_fallback;
    code += fmt::format("\n#{} TEXTUNE_VARIANT == {}\n", k == 0 ? "if" : "elif", k);
    if (k < fallback) code += variant_code(emission, k, written);
    for (std::size_t i = 0; i < variant.plans.size(); ++i)
      code += opencl_sampler(emission, variant, i);
  }
  return code + "#endif\n";
}

std::string opencl_calls(const Emission& emission) {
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

std::string opencl_device_code(const Emission& emission) {
  const std::string prelude = program_source(Backend::opencl, {});
  const std::string body = "\n#ifndef TEXTUNE_VARIANT\n#define TEXTUNE_VARIANT 0\n#endif\n" +
                           opencl_variants(emission) + opencl_calls(emission);
  if (emission.problem().kernel) {
    // The user's kernel is written with the prelude's names, which headers in one program share.
    return "#ifndef TT_PRELUDE\n#define TT_PRELUDE\n" + prelude +
           "#endif\n#undef SCOPED\n#define SCOPED(n, name) tt_##n##_##name\n" + body +
           tuned_values(emission);
  }
  // OpenCL C has no namespaces, so the prelude's names take the header's prefix.
  Renaming names;
  for (const Definition& definition : split_definitions(prelude))
    names.emplace(definition.name, scoped(emission.name, definition.name));
  // C's float functions, such as floorf, are passed on for kernels that serve CUDA too.
  std::string float_functions = "\n";
  for (const auto& [name, prefixed] : names) {
    if (name.ends_with('f') && name.find('_') == std::string::npos)
      float_functions += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, prefixed);
  }
  return renamed(prelude + body, names) + float_functions;
}

}  // namespace

std::string device_code(const Emission& emission) {
  return emission.is_cuda() ? cuda_device_code(emission) : opencl_device_code(emission);
}

}  // namespace textune
