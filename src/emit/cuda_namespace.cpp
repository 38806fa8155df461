#include "emit/cuda_namespace.hpp"

#include <fmt/format.h>

#include <set>

#include "codegen/tokens.hpp"

namespace textune {

std::string kernel_name_in(const std::string& scope, const std::string& entry) {
  return scope + "_" + entry;
}

std::string in_namespace(std::span<const Definition> definitions, const std::string& scope) {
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

}  // namespace textune
