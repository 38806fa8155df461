// An emitted header shares a source file with the user's macros and with other headers. This file
// decides which names without the header's prefix it touches.

#include <fmt/format.h>

#include "backends/cuda/header.hpp"
#include "codegen/tokens.hpp"
#include "emit/kernel_names.hpp"

namespace textune::cuda {
namespace {

bool has_header_prefix(std::string_view name) {
  return name.starts_with("textune_") || name.starts_with("TEXTUNE_") || name.starts_with("tt_");
}

// The macros of the documented common subset, and any other that the kernel has found.
std::vector<Definition> subset_macros(const Emission& emission, const KernelUsage& usage) {
  std::vector<Definition> prelude = split_definitions(program_source(dialect, {}));
  std::erase_if(prelude, [](const Definition& d) {
    return d.text.find("#define " + d.name) == std::string::npos;
  });
  std::vector<std::string> roots = sampling_calls();
  roots.insert(roots.end(), {"KERNEL", "FUNCTION", "GLOBAL", "SHARED", "RESTRICT", "UNROLL"});
  for (Definition& macro : prelude) {
    macro.text = macro.name == "SCOPED" ? scope_macro(emission)
                                        : macro.text.substr(macro.text.find("#define "));
    if (usage.uses(macro.name)) roots.push_back(macro.name);
  }
  std::vector<Definition> macros = reachable(prelude, roots);
  macros.push_back({"CONSTANTS", "#define CONSTANTS\n"});
  if (usage.preprocesses("CHANNELS")) {
    const int channels = emission.problem().inputs[0].image.format.channels;
    macros.push_back({"CHANNELS", define_line("CHANNELS", std::to_string(channels))});
  }
  return macros;
}

std::string tuned_definition(const std::string& name, const KernelUsage& usage) {
  const std::string tuned = tuned_value_macro(name);
  if (usage.is_type_parameter(name)) return fmt::format("typedef {} {};\n", tuned, name);
  if (!usage.is_template_argument(name)) return define_line(name, tuned);
  return fmt::format("constexpr auto {} = {};\n", name, tuned);
}

}  // namespace

std::string apart_from_macros(const std::string& code) {
  // Macros mostly start with a capital. These are the other names that people define as macros.
  const NameSet common{"min", "max", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"};
  NameSet names;
  for (const std::string_view token : tokens_of(code)) {
    if ((token[0] >= 'A' && token[0] <= 'Z') || common.contains(token)) names.emplace(token);
  }
  for (const std::string_view line : lines_of(code)) names.emplace(macro_name(line));
  std::string before =
      "\n// Any macros of yours by these names are set aside until the device code ends.\n";
  std::string after;
  for (const std::string& name : names) {
    if (name.empty() || has_header_prefix(name)) continue;
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  return fmt::format("{}\n{}\n{}", before, code, after);
}

std::string kernel_declarations(const Emission& emission) {
  if (!emission.problem().kernel || emission.problem().has_kernel_as_written()) return "";
  const KernelUsage usage(emission.results[0]);
  std::string code = "\n";
  for (const std::string& name : first_input_names()) {
    if (!usage.uses(name)) continue;
    code += name == "CHANNELS"
                ? fmt::format("constexpr int CHANNELS = {};\n",
                              emission.problem().inputs[0].image.format.channels)
                : fmt::format("using {};\n",
                              emission.name_in(emission.variants.back().scopes[0], name));
  }
  return code;
}

std::string kernel_macros(const Emission& emission) {
  if (!emission.problem().kernel) return "";
  const KernelUsage usage(emission.results[0]);
  const bool as_written = emission.problem().has_kernel_as_written();
  const DropIn drop_in = as_written ? drop_in_of(emission) : DropIn{};
  std::vector<Definition> macros = as_written ? drop_in.macros : subset_macros(emission, usage);
  std::vector<std::string> used;
  // A launch takes these from the image, so the kernel must have the same values.
  for (const auto& [name, value] : kernel_macro_values(emission.results[0])) {
    used.push_back(name);
    macros.push_back({name, tuned_definition(name, usage)});
  }
  for (const std::string& name : first_input_names()) {
    if (!as_written && usage.uses(name) && std::ranges::count(macros, name, &Definition::name) == 0)
      macros.push_back({name, ""});
  }
  for (const Definition& macro : macros) {
    if (as_written || usage.uses(macro.name)) used.push_back(macro.name);
  }
  const std::vector<Definition> needed = reachable(macros, used);

  std::string code(kernel_names_heading);
  code += as_written ? drop_in.lasting_macros : "using namespace textune_detail;\n";
  std::string end =
      "\n// After your kernel, this gives those macros' names back.\n#define "
      "TEXTUNE_END_KERNEL_NAMES";
  if (!drop_in.closing.empty()) end += " \\\n  " + drop_in.closing;
  for (const Definition& macro : macros) {
    // A macro of the user's own gives way only to a name that the kernel needs.
    const bool is_needed = std::ranges::count(needed, macro.name, &Definition::name) > 0;
    code += fmt::format("#pragma push_macro(\"{0}\")\n#{1} {0}\n{2}{3}", macro.name,
                        is_needed ? "undef" : "ifndef", macro.text, is_needed ? "" : "#endif\n");
    end += fmt::format(" \\\n  _Pragma(\"pop_macro(\\\"{}\\\")\")", macro.name);
  }
  code += end + "\n";
  return as_written ? "\n#ifndef TEXTUNE_NO_KERNEL" + code + "#endif\n" : code;
}

}  // namespace textune::cuda
