// The part of an emitted header that holds a kernel which is taken as written. OpenCL C has no way
// to redirect an image from outside the kernel, so the header holds a rewritten copy.

#include <fmt/ranges.h>

#include "backends/opencl/header.hpp"
#include "backends/opencl/redirect.hpp"
#include "codegen/tokens.hpp"
#include "codegen/user_kernel_source.hpp"
#include "data/input_file.hpp"
#include "emit/c_text.hpp"
#include "emit/kernel_names.hpp"

namespace textune::opencl {

std::string kernel_copy(const Emission& emission, const EmittedVariant& variant) {
  std::vector<bool> rounds;
  for (const StoragePlan& plan : variant.plans)
    rounds.push_back(plan.method.narrow != Narrowing::none);
  return "\n" + redirected_kernel(emission.problem(), kernel_macro_values(variant.tuned),
                                  emission.input_scopes(), rounds);
}

std::vector<std::string> options_of_copy(const UserKernel& kernel) {
  std::vector<std::string> options = kernel.options;
  std::erase_if(options, [](const std::string& option) { return !dialect.takes_option(option); });
  return options;
}

std::string kernel_copies(const Emission& emission) {
  std::string code = "\n// ---- Your kernel\n\n#ifdef TEXTUNE_WITH_KERNEL\n";
  for (std::size_t k = 0; k < emission.variants.size(); ++k) {
    code += fmt::format("#{} TEXTUNE_VARIANT == {}\n", k == 0 ? "if" : "elif", k);
    const std::string copy = kernel_copy(emission, emission.variants[k]);
    for (const std::string_view line : lines_of(copy)) {
      if (!line.empty() && !line.starts_with("#line")) code.append(line).push_back('\n');
    }
  }
  // The host takes the device code as a raw string, which these characters would end.
  if (code.find(")device\"") != std::string::npos)
    throw file_error(emission.problem().kernel->file,
                     "a text in it ends in `)device`; change that");
  return code + "#endif\n#endif\n";
}

std::string kernel_creation(const Emission& emission) {
  if (!emission.problem().has_kernel_as_written()) return "";
  const UserKernel& kernel = *emission.problem().kernel;
  std::vector<std::size_t> unused;
  for (std::size_t k = 0; k < kernel.arguments.size(); ++k) {
    const ArgumentKind kind = kernel.arguments[k].kind;
    if (kind == ArgumentKind::texture || kind == ArgumentKind::sampler) unused.push_back(k);
  }
  return renamed(fmt::format("\n{}", kernel_file("emit/opencl_kernel.h")),
                 {{"TEXTUNE_KERNEL_NAME", c_string(kernel.entry)},
                  {"TEXTUNE_KERNEL_OPTIONS",
                   c_string(fmt::format("{}", fmt::join(options_of_copy(kernel), " ")))},
                  {"TEXTUNE_OWN_PARAMETERS", std::to_string(kernel.arguments.size())},
                  {"TEXTUNE_UNUSED_PARAMETERS", fmt::format("{}", fmt::join(unused, ", "))}});
}

}  // namespace textune::opencl
