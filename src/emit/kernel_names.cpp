#include "emit/kernel_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codegen/tokens.hpp"
#include "codegen/user_kernel_source.hpp"
#include "space/variant_settings.hpp"

namespace textune {

KernelUsage::KernelUsage(const Tuned& tuned) : known_(tuned.kernel_text.has_value()) {
  const UserKernel& kernel = tuned.problem.kernel.value();
  for (const std::string_view token : tokens_of(kernel.entry)) in_entry_.emplace(token);
  std::string text = tuned.kernel_text.value_or("");
  for (const std::string& option : kernel.options) text += "\n# " + option;
  pastes_ = text.find("##") != std::string::npos;
  for (const std::string_view name : template_parameters(text)) {
    template_parameters_.emplace(name);
    for (const std::string_view keyword : {"class", "typename"}) {
      if (text.find(fmt::format("{} {}", keyword, name)) != std::string::npos)
        type_parameters_.emplace(name);
    }
  }
  bool in_directive = false;
  for (const std::string_view line : lines_of(text)) {
    const std::size_t first = line.find_first_not_of(" \t");
    in_directive |= first != std::string_view::npos && line[first] == '#';
    for (const std::string_view token : tokens_of(line)) {
      if (is_identifier(token)) (in_directive ? in_directives_ : in_code_).emplace(token);
    }
    in_directive &= line.ends_with('\\') || line.ends_with("\\\r");
  }
}

ParameterValues block_and_parameters(const Variant& variant) {
  ParameterValues values = variant.parameters;
  for (int axis = 0; axis < 3; ++axis)
    values[block_macros[axis]] = {std::to_string(variant.block[axis])};
  return values;
}

ParameterValues kernel_macro_values(const Tuned& tuned) {
  if (!tuned.problem.has_kernel_as_written()) return block_and_parameters(tuned.variant);
  return named_macros(*tuned.problem.kernel, tuned.variant, tuned.kernel_text.value());
}

std::string_view parameter_type(const Emission& emission, const std::string& name) {
  const std::vector<ParameterValue>& values = emission.problem().kernel->parameters.at(name);
  if (!std::ranges::all_of(values, [](const auto& value) { return value.number().has_value(); }))
    return "const char*";
  const auto is_whole = [](const auto& value) { return value.is_integer() || value.is_boolean(); };
  return std::ranges::all_of(values, is_whole) ? "textune_int64" : "double";
}

std::string define_line(std::string_view name, std::string_view value) {
  return fmt::format("#define {} {}\n", name, value);
}

std::string scope_macro(const Emission& emission) {
  return fmt::format("#define SCOPED(n, name) tt_{}_##n##_##name\n", emission.name);
}

std::string tuned_value_macro(std::string_view name) {
  return fmt::format("TEXTUNE_TUNED_{}", name);
}

std::string tuned_values(const Emission& emission) {
  if (!emission.problem().kernel) return "";
  const auto values_of = [&](std::size_t number) {
    Defines defines;
    const Tuned& tuned = emission.variants[number].tuned;
    for (const auto& [name, value] :
         emission.is_timed ? kernel_macro_values(tuned) : block_and_parameters(tuned.variant))
      defines.set(tuned_value_macro(name), value.macro());
    return defines.text();
  };
  std::string code;
  for (std::size_t k = 1; k < emission.variants.size() && !emission.is_fallback(k); ++k)
    code += fmt::format("#{} TEXTUNE_VARIANT == {}\n{}", k == 1 ? "if" : "elif", k, values_of(k));
  return "\n" + (code.empty() ? values_of(0) : code + "#else\n" + values_of(0) + "#endif\n");
}

}  // namespace textune
