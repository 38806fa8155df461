#include "backends/cuda/header.hpp"

#include <fmt/format.h>

#include "backends/cuda/as_written.hpp"
#include "codegen/conditionals.hpp"
#include "codegen/tokens.hpp"
#include "codegen/user_kernel_source.hpp"
#include "emit/kernel_names.hpp"

namespace textune::cuda {
namespace {

/// Kernels take their namespace's name too, since profilers show a kernel by its last name alone.
std::string kernel_name_in(const std::string& scope, const std::string& entry) {
  return scope + "_" + entry;
}

/// The definitions as C++ that a person would write: in a namespace, with constants in place of
/// numeric macros, and no other macro left behind. It needs SCOPED(n, name) to be plain `name`.
std::string in_namespace(std::span<const Definition> definitions, const std::string& scope,
                         const KernelText& /*text*/) {
  // Static, so that several of a program's files may include the header.
  Renaming names{{"KERNEL", "static __global__"}, {"__constant__", "static __constant__"}};
  for (const Definition& definition : definitions) {
    if (definition.text.find("KERNEL void") != std::string::npos)
      names[definition.name] = kernel_name_in(scope, definition.name);
  }
  const std::string text = renamed(joined(definitions), names);
  const bool needs_macros = text.find("\n#if") != std::string::npos;
  std::set<std::string_view> constants;
  std::string body;
  std::string undefines;
  for (const std::string_view line : lines_of(text)) {
    const std::string_view name = macro_name(line);
    const std::string_view rest =
        name.empty() ? "" : line.substr(name.data() + name.size() - line.data());
    const std::string_view value = rest.substr(rest.starts_with(' ') ? 1 : 0);
    const bool is_number =
        !value.empty() && value.find_first_not_of("0123456789.+-ef") == std::string_view::npos;
    if (!needs_macros && (is_number || constants.contains(value))) {
      constants.insert(name);
      body += fmt::format("constexpr auto {} = {};\n", name, value);
      continue;
    }
    body.append(line).push_back('\n');
    if (!name.empty()) undefines += fmt::format("#undef {}\n", name);
  }
  return fmt::format("\nnamespace {0} {{\n{1}\n{2}\n}}  // namespace {0}\n", scope, body,
                     undefines);
}

/// The definitions that `code` names, and those that they need.
std::vector<Definition> needed_by(const std::vector<Definition>& definitions,
                                  std::string_view code) {
  const std::vector<std::string_view> tokens = tokens_of(code);
  const std::set<std::string> used(tokens.begin(), tokens.end());
  return reachable(definitions, std::vector(used.begin(), used.end()));
}

std::string device_code(const Emission& emission) {
  const std::size_t inputs = emission.problem().inputs.size();
  std::vector<Definition> prelude = split_definitions(program_source(dialect, {}));
  // Namespaces keep the variants apart.
  std::ranges::find(prelude, "SCOPED", &Definition::name)->text =
      "\n#define SCOPED(n, name) name\n";
  std::set<std::string> written;
  std::string body;
  for (std::size_t k = 0; k < emission.variants.size(); ++k)
    body += variant_code(emission, k, written);
  for (std::size_t i = 0; i < inputs; ++i) body += sampling_calls_of(emission, i);
  const bool as_written = emission.problem().has_kernel_as_written();
  if (as_written) body += redirection(emission);
  if (!emission.problem().kernel || as_written) prelude = needed_by(prelude, body + " Gradients");
  std::string exported = "typedef textune_detail::Gradients textune_gradients;\n";
  for (std::size_t i = 0; i < inputs; ++i) {
    exported += fmt::format("using textune_detail::{}value;\n", emission.call_prefix(i));
    for (const SamplingCall& call : emission.calls_of(emission.problem().inputs[i]))
      exported += fmt::format("using textune_detail::{}{};\n", emission.call_prefix(i), call.name);
  }
  if (as_written) exported += fmt::format("\n{}", kernel_file("emit/cuda_overloads.h"));
  Defines features;
  features.set("TEXTUNE_HAS_CHOICE", emission.variants.size() > 1);
  features.set("TEXTUNE_SHAKEN", emission.variants[0].plans[0].shaken);
  const std::string view =
      resolve_conditionals(features.text() + std::string(kernel_file("emit/cuda_view.h")));
  return fmt::format(
             "{}{}{}\n#ifdef __NVCC__\n#pragma nv_diagnostic pop\n#endif\n",
             view.substr(features.text().size()), as_written ? texture_type(emission) : "",
             apart_from_macros(fmt::format(
                 "namespace textune_detail {{\n{}{}{}\n}}  // namespace textune_detail\n\n{}",
                 joined(prelude), body, kernel_declarations(emission), exported))) +
         tuned_values(emission);
}

std::string timed_program(const Emission& emission, KernelSource& source) {
  source.options.emplace_back(as_written_option);
  const Tuned& tuned = emission.results[0];
  const std::string& kernel = tuned.kernel_text.value();
  const std::string ending =
      size_checks(emission, source.launched) + instance_marker(source.launched);
  if (tuned.variant.is_untouched())
    return with_variant_macros(tuned.problem.kernel.value(), tuned.variant, kernel) + ending;
  // The compiler takes a static array that no host code names for all zeros.
  std::string header = shared_structs(emission) + device_code(emission);
  constexpr std::string_view hidden = "static __constant__";
  for (std::size_t at = 0; (at = header.find(hidden, at)) != std::string::npos;)
    header.replace(at, hidden.size(), "__constant__");
  return fmt::format(
      "{}{}{}\n#line 1 \"kernel.entry and kernel.arguments\"\nTEXTUNE_END_KERNEL_NAMES\n{}", header,
      kernel_macros(emission), kernel, ending);
}

}  // namespace

const HeaderLanguage header_language{
    .dialect = dialect,
    .has_namespaces = true,
    .has_views = true,
    .enclose = in_namespace,
    .kernel_in =
        [](const std::string& scope, const std::string& entry) {
          return scope + "::" + kernel_name_in(scope, entry);
        },
    .kernel_handle = [](const std::string& name) { return "(const void*)textune_detail::" + name; },
    .architecture_number =
        [](const DeviceInfo& gpu) {
          return gpu.architecture.starts_with("sm_") ? std::atoi(gpu.architecture.c_str() + 3) : -1;
        },
    .api_settings = runtime_settings,
    .body =
        [](const Emission& emission, const std::string& structs, const std::string& host_code) {
          return structs + device_code(emission) + "\n#ifndef __CUDACC_RTC__\n\n" + host_code +
                 "\n#endif\n" + kernel_macros(emission);
        },
    .timed_program = timed_program,
};

}  // namespace textune::cuda
