// The part of an emitted header that the device's compiler reads.

#include <fmt/ranges.h>

#include <set>

#include "emit/emission.hpp"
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

std::string range_from_verdict(std::string_view indent, std::string_view verdict) {
  return fmt::format(
      "{0}descriptor.scale = {1}->scale;\n{0}descriptor.bias = {1}->bias;\n"
      "{0}descriptor.inverse_scale = {1}->inverse_scale;\n",
      indent, verdict);
}

}  // namespace textune
