#include "emit/kernel_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codegen/tokens.hpp"
#include "codegen/user_kernel_source.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

using NameSet = std::set<std::string, std::less<>>;

bool has_header_prefix(std::string_view name) {
  return name.starts_with("textune_") || name.starts_with("TEXTUNE_") || name.starts_with("tt_");
}

// How the user's kernel uses names. Where its file is gone, it may use any name in any way.
class KernelUsage {
 public:
  explicit KernelUsage(const Tuned& tuned) : known_(tuned.kernel_text.has_value()) {
    const UserKernel& kernel = tuned.problem.kernel.value();
    for (const std::string_view token : tokens_of(kernel.entry)) in_entry_.emplace(token);
    std::string text = tuned.kernel_text.value_or("");
    for (const std::string& option : kernel.options) text += "\n# " + option;
    pastes_ = text.find("##") != std::string::npos;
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

  [[nodiscard]] bool uses(std::string_view name) const {
    return !known_ || in_code_.contains(name) || in_directives_.contains(name);
  }
  /// Whether the preprocessor may need the name's value.
  [[nodiscard]] bool preprocesses(std::string_view name) const {
    return !known_ || in_directives_.contains(name) || (pastes_ && uses(name));
  }
  /// As TILE in the entry blur<TILE>: a macro would break the template's own `int TILE`.
  [[nodiscard]] bool is_template_argument(std::string_view name) const {
    return in_entry_.contains(name) && !(known_ && in_directives_.contains(name));
  }

 private:
  bool known_;
  bool pastes_ = false;
  NameSet in_entry_;
  NameSet in_code_;
  NameSet in_directives_;
};

std::vector<std::pair<std::string, std::int64_t>> block_and_parameters(const Variant& variant) {
  std::vector<std::pair<std::string, std::int64_t>> values(variant.parameters.begin(),
                                                           variant.parameters.end());
  for (int axis = 0; axis < 3; ++axis) values.emplace_back(block_macros[axis], variant.block[axis]);
  return values;
}

std::string define_line(std::string_view name, std::string_view value) {
  return fmt::format("#define {} {}\n", name, value);
}

std::string scope_macro(const Emission& emission) {
  return fmt::format("#define SCOPED(n, name) tt_{}_##n##_##name\n", emission.name);
}

std::string opencl_kernel_names(const Emission& emission) {
  std::string code = "#undef SCOPED\n" + scope_macro(emission);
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
  define("CONSTANTS", opencl_constant_parameters(emission.problem()));
  return code;
}

// The macros of the documented common subset, and any other that the kernel has found.
std::vector<Definition> cuda_kernel_macros(const Emission& emission, const KernelUsage& usage) {
  std::vector<Definition> prelude = split_definitions(program_source(Backend::cuda, {}));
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

std::string cuda_kernel_names(const Emission& emission) {
  const KernelUsage usage(emission.results[0]);
  std::vector<Definition> macros = cuda_kernel_macros(emission, usage);
  std::vector<std::string> used;
  for (const auto& [name, value] : block_and_parameters(emission.results[0].variant)) {
    // A launch takes these from the image, so the kernel must have the same values.
    used.push_back(name);
    macros.push_back(
        {name, usage.is_template_argument(name)
                   ? fmt::format("constexpr auto {} = {};\n", name, tuned_value_macro(name))
                   : define_line(name, tuned_value_macro(name))});
  }
  for (const std::string& name : first_input_names()) {
    if (usage.uses(name) && std::ranges::count(macros, name, &Definition::name) == 0)
      macros.push_back({name, ""});
  }
  for (const Definition& macro : macros) {
    if (usage.uses(macro.name)) used.push_back(macro.name);
  }
  const std::vector<Definition> needed = reachable(macros, used);

  std::string code = "using namespace textune_detail;\n";
  std::string end =
      "\n// After your kernel, this gives those macros' names back.\n#define "
      "TEXTUNE_END_KERNEL_NAMES";
  for (const Definition& macro : macros) {
    // A macro of the user's own gives way only to a name that the kernel needs.
    const bool is_needed = std::ranges::count(needed, macro.name, &Definition::name) > 0;
    code += fmt::format("#pragma push_macro(\"{0}\")\n#{1} {0}\n{2}{3}", macro.name,
                        is_needed ? "undef" : "ifndef", macro.text, is_needed ? "" : "#endif\n");
    end += fmt::format(" \\\n  _Pragma(\"pop_macro(\\\"{}\\\")\")", macro.name);
  }
  return code + end + "\n";
}

}  // namespace

std::vector<Definition> needed_by(const std::vector<Definition>& definitions,
                                  std::string_view code) {
  const std::vector<std::string_view> tokens = tokens_of(code);
  const std::set<std::string> used(tokens.begin(), tokens.end());
  return reachable(definitions, std::vector(used.begin(), used.end()));
}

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

std::string tuned_value_macro(std::string_view name) {
  return fmt::format("TEXTUNE_TUNED_{}", name);
}

// CUDA compiles the user's kernel once, so its macros can't follow the choice at run time.
std::string tuned_values(const Emission& emission) {
  if (!emission.problem().kernel) return "";
  const auto values_of = [&](std::size_t number) {
    Defines defines;
    for (const auto& [name, value] : block_and_parameters(emission.variants[number].tuned.variant))
      defines.set(tuned_value_macro(name), value);
    return defines.text();
  };
  std::string code;
  for (std::size_t k = 1; k + 1 < emission.variants.size(); ++k)
    code += fmt::format("#{} TEXTUNE_VARIANT == {}\n{}", k == 1 ? "if" : "elif", k, values_of(k));
  return "\n" + (code.empty() ? values_of(0) : code + "#else\n" + values_of(0) + "#endif\n");
}

std::string cuda_kernel_declarations(const Emission& emission) {
  if (!emission.problem().kernel) return "";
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

std::string kernel_names(const Emission& emission) {
  if (!emission.problem().kernel) return "";
  return "\n// The names that your kernel was written with.\n" +
         (emission.is_cuda() ? cuda_kernel_names(emission) : opencl_kernel_names(emission));
}

}  // namespace textune
