#include "codegen/user_kernel_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/tokens.hpp"
#include "data/kernel_buffers.hpp"
#include "data/user_source.hpp"
#include "model/fingerprint.hpp"

namespace textune {
namespace {

/// The C type of one channel as it is stored.
std::string_view channel_type(Format format) {
  switch (format.scalar) {
    case Scalar::f16:
      return "u16";
    case Scalar::f32:
      return "float";
    case Scalar::f64:
      return "double";
    case Scalar::rgb10a2:
      return "u32";
    default:
      return name_of(as_codes(format).scalar);
  }
}

/// Whether a kernel could declare the buffer in more ways than one: as floats or as float4, say.
bool has_many_spellings(Format format) {
  return format.channels > 1 || format.scalar == Scalar::f16;
}

std::string replaced_everywhere(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The user's `__launch_bounds__(…)`, where they wrote exactly one.
std::string own_launch_bounds(const std::string& text) {
  constexpr std::string_view word = "__launch_bounds__(";
  const std::size_t start = text.find(word);
  if (start == std::string::npos || start != text.rfind(word)) return "";
  int depth = 1;
  std::size_t end = start + word.size();
  for (; depth > 0 && end < text.size(); ++end) depth += (text[end] == '(') - (text[end] == ')');
  return text.substr(start, end - start);
}

struct EntrySignature {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  std::string constants;  ///< OpenCL's last parameters, or CUDA's arrays.
};

EntrySignature entry_signature(const Problem& problem, Backend backend) {
  EntrySignature signature;
  for (const Input& input : problem.inputs) {
    signature.parameters.push_back(fmt::format("SOURCE({})", input.name));
    signature.arguments.push_back(fmt::format("PASS({})", input.name));
  }
  std::vector<std::string> constant_names;
  for (const KernelArgument& argument : problem.kernel.value().arguments) {
    const std::string_view type = channel_type(argument.format);
    const std::string name = "spec_" + argument.name;
    if (argument.kind == ArgumentKind::constant && backend == Backend::cuda) {
      const int channels = argument.format.scalar == Scalar::rgb10a2 ? 1 : argument.format.channels;
      signature.constants += fmt::format("__constant__ {} {}[{}];\n", type, argument.name,
                                         buffer_elements(problem, argument) * channels);
    } else if (argument.kind == ArgumentKind::constant) {
      signature.constants += fmt::format(", __constant {}* {}", type, argument.name);
      constant_names.push_back(argument.name);
    } else if (argument.kind == ArgumentKind::scalar) {
      signature.parameters.push_back(fmt::format("{} {}", type, name));
      signature.arguments.push_back(name);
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

/// The names between `template <` and `>`.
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

/// The user's text between the variant's macros.
std::string with_variant_macros(const UserKernel& kernel, const Variant& variant,
                                const std::string& text) {
  std::map<std::string, std::int64_t> macros = variant.parameters;
  // Variants that differ only in a block shape which the kernel never names share one build.
  const std::string named =
      fmt::format("{} {} {}", kernel.entry, fmt::join(kernel.options, " "), text);
  for (int axis = 0; axis < 3; ++axis) {
    if (named.find(block_macros[axis]) != std::string::npos)
      macros[block_macros[axis]] = variant.block[axis];
  }
  const std::set<std::string_view> declared = template_parameters(text);
  const std::vector<std::string_view> in_entry = tokens_of(kernel.entry);
  std::string before;
  std::string after;
  for (const auto& [name, value] : macros) {
    // blur<TILE> for a template <int TILE>: a macro ahead of that declaration would break it.
    const bool instantiates = declared.contains(name) && std::ranges::count(in_entry, name) > 0;
    before += fmt::format("#undef {}\n", name);
    (instantiates ? after : before) += fmt::format("#define {} {}\n", name, value);
  }
  return fmt::format("{}{}\n{}", before, text, after);
}

/// The user's options, less those that only the other back end's compiler knows.
std::vector<std::string> options_for(const UserKernel& kernel, Backend backend) {
  std::vector<std::string> options = kernel.options;
  std::erase_if(options, [&](const std::string& option) {
    if (option.starts_with("-D") || option.starts_with("-I")) return false;
    return option.starts_with("-cl-") == (backend == Backend::cuda);
  });
  return options;
}

/// The user's text between the files of kernels/user/, with the macros that those need.
std::string wrapped_user_text(const Problem& problem, const Variant& variant, Backend backend) {
  const UserKernel& kernel = problem.kernel.value();
  const EntrySignature signature = entry_signature(problem, backend);
  std::string body = load_user_source(kernel).text;
  Defines defines;
  defines.set("TEXTUNE_ENTRY", kernel.entry);
  defines.set("TEXTUNE_PARAMETERS", fmt::format("{}", fmt::join(signature.parameters, ", ")));
  defines.set("TEXTUNE_ARGUMENTS", fmt::format("{}", fmt::join(signature.arguments, ", ")));
  defines.set("CONSTANTS", backend == Backend::cuda ? std::string() : signature.constants);
  std::string arrays;
  if (backend == Backend::cuda) {
    defines.set("TEXTUNE_BOUNDS", replaced_everywhere(own_launch_bounds(body), "\n", " "));
    // A kernel that doesn't say CONSTANTS declares its own __constant__ arrays.
    if (body.find("CONSTANTS") != std::string::npos) arrays = signature.constants;
    body = replaced_everywhere(body, "__global__", "__device__");
    body = replaced_everywhere(body, "__launch_bounds__", "TEXTUNE_NO_BOUNDS");
  }
  return fmt::format("{}{}{}\n{}{}", defines.text(), arrays,
                     kernel_file(fmt::format("user/before_{}.h", name_of(backend))),
                     with_variant_macros(kernel, variant, body),
                     kernel_file(fmt::format("user/after_{}.h", name_of(backend))));
}

}  // namespace

std::string opencl_constant_parameters(const Problem& problem) {
  return entry_signature(problem, Backend::opencl).constants;
}

KernelSource user_kernel_source(const Problem& problem, const Variant& variant,
                                const std::vector<StoragePlan>& plans, Backend backend) {
  const UserKernel& kernel = problem.kernel.value();
  KernelSource source{.alone = true, .options = options_for(kernel, backend)};
  std::string text;
  if (backend == Backend::opencl) text = "#pragma clang diagnostic ignored \"-Weverything\"\n";
  for (std::size_t input = 0; input < plans.size(); ++input) {
    text += named_sampler(problem, input, plans[input], backend);
    source.scopes.push_back(problem.inputs[input].name);
  }
  const std::string wrapped = wrapped_user_text(problem, variant, backend);
  const std::string name = kernel.entry.substr(0, kernel.entry.find_first_of(":<, -"));
  source.entry = fmt::format("{}_{:010x}", name, Fingerprint().add(text, wrapped).value() >> 24);
  // Kernels are told apart by their entries. OpenCL launches the user's own, and CUDA a wrapper.
  text += fmt::format("\n#define {} {}\n{}", backend == Backend::cuda ? "TEXTUNE_WRAPPER" : name,
                      source.entry, wrapped);
  source.definitions = {{source.entry, std::move(text)}};
  return source;
}

}  // namespace textune
