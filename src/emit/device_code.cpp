// The part of an emitted header that the device's compiler reads.

#include <fmt/ranges.h>

#include <set>

#include "emit/emission.hpp"
#include "setup/kernel_call.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

std::string setup_code(const Emission& emission, const EmittedVariant& variant,
                       std::set<std::string>& written) {
  std::string code;
  for (std::size_t i = 0; i < variant.plans.size(); ++i) {
    const SetupSteps all = header_steps(variant, i);
    for (const auto* steps : {&all.downsample, &all.survey, &all.convert}) {
      for (const EmittedKernel& kernel : emission.setup_kernels(*steps)) {
        if (written.insert(kernel.entry).second) code += "\n// A set-up kernel.\n" + kernel.text;
      }
    }
  }
  return code;
}

}  // namespace

std::string shared_structs(const Emission& emission) {
  int planes = 1;
  for (const EmittedVariant& variant : emission.variants)
    planes = std::max(planes, most_planes(variant.plans));
  const std::size_t inputs = emission.problem().inputs.size();
  std::string text = fmt::format(
      "#define TEXTUNE_INPUTS {}\n#define TEXTUNE_SLOTS {}\n#define TEXTUNE_PLANES {}\n#define "
      "TEXTUNE_CHOICES {}\n\n",
      inputs, emission.has_any_spare() ? 2 * inputs : inputs, planes, emission.results.size());
  text +=
      "#ifdef __OPENCL_C_VERSION__\ntypedef long textune_int64;\n#else\ntypedef long long "
      "textune_int64;\n#endif\n";
  for (const Definition& definition : split_definitions(kernel_file("host/descriptor.h")))
    text += definition.text;
  return renamed(text, {{"i64", "textune_int64"},
                        {"Level", "textune_level"},
                        {"Descriptor", "textune_descriptor"}}) +
         "\n" + std::string(kernel_file("host/verdict.h")) + "\n";
}

std::string variant_code(const Emission& emission, std::size_t number,
                         std::set<std::string>& written) {
  const EmittedVariant& variant = emission.variants[number];
  std::string code = fmt::format("\n// ---- Variant {}: {}{}\n", number,
                                 describe(variant.tuned.problem, variant.tuned.variant),
                                 emission.is_fallback(number) ? ", as the fallback" : "");
  code += variant.code + (emission.is_timed ? "" : setup_code(emission, variant, written));
  for (std::size_t k = 0; k < emission.results.size(); ++k) {
    const EmittedKernel& fixed = emission.fixed_kernels[k];
    if (emission.variant_of[k] == static_cast<int>(number) && !fixed.entry.empty() &&
        written.insert(fixed.entry).second) {
      code += "\n// The kernel again, with one result's sizes compiled in.\n" + fixed.text;
    }
  }
  return code;
}

std::string range_from_verdict(std::string_view indent, std::string_view verdict) {
  return fmt::format(
      "{0}descriptor.scale = {1}->scale;\n{0}descriptor.bias = {1}->bias;\n"
      "{0}descriptor.inverse_scale = {1}->inverse_scale;\n",
      indent, verdict);
}

}  // namespace textune
