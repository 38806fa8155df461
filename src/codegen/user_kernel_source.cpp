#include "codegen/user_kernel_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/tokens.hpp"
#include "data/kernel_buffers.hpp"
#include "data/user_source.hpp"
#include "model/fingerprint.hpp"
#include "space/argument_layout.hpp"

namespace textune {
namespace {

/// The C type of one channel as it is stored.
std::string_view channel_type(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  if (type.is_packed()) return "u32";
  if (type.kind != ChannelKind::floating) return name_of(as_integer_format(format).scalar);
  return type.bytes == 2 ? "u16" : type.bytes == 4 ? "float" : "double";
}

/// Whether a kernel could declare the buffer in more ways than one: as floats or as float4, say.
bool has_many_spellings(Format format) {
  return format.channels > 1 || format.scalar == Scalar::f16;
}

struct GeneratedEntry {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  /// The arguments of kind `constant`, as the last parameters or as arrays.
  std::string constants;
  bool has_opaque = false;  ///< Some argument is neither one number nor a buffer.
};

bool is_one_number(const KernelArgument& argument) {
  return argument.value.size() == 1 && argument.format.scalar != Scalar::f16;
}

GeneratedEntry generated_entry(const Problem& problem, const Dialect& dialect) {
  GeneratedEntry signature;
  for (const Input& input : problem.inputs) {
    signature.parameters.push_back(fmt::format("SOURCE({})", input.name));
    signature.arguments.push_back(fmt::format("PASS({})", input.name));
  }
  std::vector<std::string> constant_names;
  for (const KernelArgument& argument : problem.kernel.value().arguments) {
    const std::string type(argument.is_long ? argument.type_name() : channel_type(argument.format));
    const std::string name = "spec_" + argument.name;
    if (argument.kind == ArgumentKind::constant && argument.is_struct()) {
      signature.has_opaque = true;  // The kernel declares it, since only the kernel knows its type.
    } else if (argument.kind == ArgumentKind::constant) {
      signature.constants += dialect.declare_constant(
          type, argument.name, buffer_elements(problem, argument) * stored_words(argument.format));
      if (!dialect.has_constant_symbols) constant_names.push_back(argument.name);
    } else if (is_one_number(argument)) {
      signature.parameters.push_back(fmt::format("{} {}", type, name));
      signature.arguments.push_back(name);
    } else if (!argument.has_contents() || argument.kind == ArgumentKind::surface) {
      const ArgumentLayout layout = layout_of(argument, {dialect.pads_vectors});
      signature.parameters.push_back(
          fmt::format("TEXTUNE_OPAQUE({}, {}) {}", layout.size_bytes, layout.align_bytes, name));
      signature.arguments.push_back(name);
      signature.has_opaque = true;
    } else {
      signature.parameters.push_back(fmt::format("GLOBAL {}* {}", type, name));
      signature.arguments.push_back(
          has_many_spellings(argument.format) ? fmt::format("ANY_POINTER({})", name) : name);
    }
  }
  signature.arguments.insert(signature.arguments.end(), constant_names.begin(),
                             constant_names.end());
  return signature;
}

/// Whether the text has a variable or a template parameter of this name.
bool declares_name(std::string_view text, std::string_view name) {
  std::vector<std::string_view> tokens = tokens_of(text);
  std::erase_if(tokens, [](std::string_view token) { return token == " " || token == "\t"; });
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i] == name && tokens[i + 1] == "=" && tokens[i + 2] != "=") return true;
  }
  return template_parameters(text).contains(name);
}

struct WrappedKernel {
  std::string text;
  std::string launched_name;
};

/// The user's text between the dialect's files under user/, with the macros that those need.
WrappedKernel wrapped_user_kernel(const Problem& problem, const Variant& variant,
                                  const std::string& entry_name, const Dialect& dialect) {
  const UserKernel& kernel = problem.kernel.value();
  const GeneratedEntry signature = generated_entry(problem, dialect);
  std::string body = load_user_source(kernel).text;
  Defines defines;
  defines.set("TEXTUNE_ENTRY", kernel.entry);
  defines.set("TEXTUNE_PARAMETERS", fmt::format("{}", fmt::join(signature.parameters, ", ")));
  defines.set("TEXTUNE_ARGUMENTS", fmt::format("{}", fmt::join(signature.arguments, ", ")));
  defines.set("TEXTUNE_HAS_OPAQUE", signature.has_opaque);
  defines.set("CONSTANTS", constant_parameters(problem, dialect));
  // A kernel that doesn't say CONSTANTS declares its own arrays.
  const bool needs_arrays =
      dialect.has_constant_symbols && body.find("CONSTANTS") != std::string::npos;
  std::string launched_name = dialect.adapt_user_kernel(body, entry_name, defines);
  // Slang reports an error in a macro where that macro is defined.
  constexpr auto origin = "#line 1 \"kernel.entry and kernel.arguments\"\n";
  return {
      fmt::format("{}{}{}{}\n{}{}", origin, defines.text(), needs_arrays ? signature.constants : "",
                  kernel_file(fmt::format("user/before_{}.h", dialect.name)),
                  with_variant_macros(kernel, variant, body),
                  kernel_file(fmt::format("user/after_{}.h", dialect.name))),
      std::move(launched_name)};
}

}  // namespace

std::set<std::string_view> template_parameters(std::string_view text) {
  std::set<std::string_view> names;
  bool inside = false;
  for (const std::string_view token : tokens_of(text)) {
    if (inside && is_identifier(token)) names.insert(token);
    if (token == "template") inside = true;
    if (token == ">" || token == "(" || token == ";") inside = false;
  }
  return names;
}

ParameterValues named_macros(const UserKernel& kernel, const Variant& variant,
                             const std::string& text) {
  ParameterValues macros = variant.parameters;
  const std::string named =
      fmt::format("{} {} {}", kernel.entry, fmt::join(kernel.options, " "), text);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = block_macros[axis];
    if (named.find(name) == std::string::npos) continue;
    if (kernel.as_written() && kernel.entry.find(name) == std::string::npos &&
        declares_name(named, name))
      continue;
    macros[name] = {std::to_string(variant.block[axis])};
  }
  return macros;
}

std::string with_variant_macros(const UserKernel& kernel, const Variant& variant,
                                const std::string& text) {
  const std::set<std::string_view> declared = template_parameters(text);
  const std::vector<std::string_view> in_entry = tokens_of(kernel.entry);
  std::string before;
  std::string after;
  for (const auto& [name, value] : named_macros(kernel, variant, text)) {
    // blur<TILE> for a template <int TILE>: a macro ahead of that declaration would break it.
    const bool instantiates = declared.contains(name) && std::ranges::count(in_entry, name) > 0;
    before += fmt::format("#undef {}\n", name);
    (instantiates ? after : before) += fmt::format("#define {} {}\n", name, value.macro());
  }
  return fmt::format("{}{}\n{}", before, text, after);
}

std::vector<std::string> options_for(const UserKernel& kernel, const Dialect& dialect) {
  std::vector<std::string> options = kernel.options;
  std::erase_if(options, [&](const std::string& option) {
    if (option.starts_with("-D") || option.starts_with("-I")) return false;
    return !dialect.takes_option(option);
  });
  return options;
}

std::string constant_parameters(const Problem& problem, const Dialect& dialect) {
  return dialect.has_constant_symbols ? "" : generated_entry(problem, dialect).constants;
}

KernelSource user_kernel_source(const Problem& problem, const Variant& variant,
                                const std::vector<StoragePlan>& plans, const Dialect& dialect) {
  const UserKernel& kernel = problem.kernel.value();
  KernelSource source{.alone = true, .options = options_for(kernel, dialect)};
  std::string text(dialect.user_preamble);
  for (std::size_t input = 0; input < plans.size(); ++input) {
    text += named_sampler(problem, input, plans[input], dialect);
    source.scopes.push_back(problem.inputs[input].name);
  }
  const std::string name = kernel.entry.substr(0, kernel.entry.find_first_of(":<, -"));
  const WrappedKernel wrapped = wrapped_user_kernel(problem, variant, name, dialect);
  // Kernels are told apart by their entries, so the entry gets a name that follows the code.
  source.entry =
      fmt::format("{}_{:010x}", name, Fingerprint().add(text, wrapped.text).value() >> 24);
  text += fmt::format("\n#define {} {}\n{}", wrapped.launched_name, source.entry, wrapped.text);
  source.definitions = {{source.entry, std::move(text)}};
  source.isolate(dialect);
  return source;
}

}  // namespace textune
