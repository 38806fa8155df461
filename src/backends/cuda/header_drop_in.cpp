// The part of an emitted header that leads a kernel's own texture calls to the winner.

#include <fmt/ranges.h>

#include "backends/cuda/header.hpp"
#include "codegen/tokens.hpp"
#include "codegen/user_kernel_source.hpp"
#include "emit/c_text.hpp"
#include "emit/kernel_names.hpp"
#include "setup/kernel_call.hpp"
#include "source/entry_signature.hpp"
#include "space/argument_layout.hpp"

namespace textune::cuda {
namespace {

constexpr auto body_name = "textune_kernel_body";

/// The test for whether the variant in use lets the kernel's own calls read the input.
std::string native_test(const Emission& emission, std::size_t input) {
  std::vector<std::string> tests;
  for (std::size_t k = 0; k < emission.variants.size(); ++k) {
    if (emission.variants[k].plans[input].native)
      tests.push_back("(" + variant_test(emission, k, input) + ")");
  }
  return tests.empty() ? "false" : fmt::format("{}", fmt::join(tests, " || "));
}

/// What cuda_redirect.h needs to know of one input.
std::string input_traits(const Emission& emission, std::size_t i) {
  const Input& input = emission.problem().inputs[i];
  const bool is_narrowed = std::ranges::any_of(emission.variants, [&](const auto& variant) {
    return variant.plans[i].method.narrow != Narrowing::none;
  });
  // The texture unit holds even a plain fetch to min_lod, but gives it no bias.
  const bool plain_has_level = input.image.levels > 1 && input.sampler.min_lod > 0;
  return fmt::format(
      "\nstruct Input{0} {{\n"
      "  enum {{ number = {0}, type = {2}, channels = {3} }};\n"
      "  enum {{ is_signed = {4:d}, is_narrowed = {5:d}, is_normalized = {6:d} }};\n"
      "  FUNCTION bool is_native(const textune_view& view) {{ return {7}; }}\n"
      "  FUNCTION {1}value texel(const textune_view& view, int x, int y) {{\n"
      "    return {1}sample_texel(view, x, y);\n  }}\n"
      "  FUNCTION {1}value sample(const textune_view& view, Form form, const Call& c, int layer) "
      "{{\n"
      "    if (form == at_lod) return {1}sample_lod(view, c.x, c.y, c.z, layer, c.lod);\n"
      "    if (form == by_gradients) return {1}sample_grad(view, c.x, c.y, c.z, layer, c.g);\n"
      "    return {1}sample{8}(view, c.x, c.y, c.z, layer{9});\n  }}\n}};\n",
      i, emission.call_prefix(i), static_cast<int>(input.image.type), input.image.format.channels,
      traits(input.image.format.scalar).kind == ChannelKind::signed_integer, is_narrowed,
      input.sampler.normalized, native_test(emission, i), plain_has_level ? "_lod" : "",
      plain_has_level ? ", " + float_literal(-input.sampler.lod_bias) : "");
}

std::vector<const KernelArgument*> parameters_of(const UserKernel& kernel) {
  std::vector<const KernelArgument*> parameters;
  for (const KernelArgument& argument : kernel.arguments) {
    if (argument.kind != ArgumentKind::constant) parameters.push_back(&argument);
  }
  return parameters;
}

ArgumentLayout layout_with(const KernelArgument& argument, std::int64_t texture_bytes) {
  return layout_of(argument, {.texture_bytes = texture_bytes});
}

/// The signature, if the kernel can be split into a `__global__` function and its body.
std::optional<EntrySignature> splittable_signature(const Emission& emission) {
  const UserKernel& kernel = emission.problem().kernel.value();
  auto signature = entry_signature_of(kernel, kernel_macro_values(emission.results[0]));
  if (!signature || !signature->name_is_its_own ||
      signature->parameters.size() != parameters_of(kernel).size() ||
      signature->template_head.find("...") != std::string::npos)
    return std::nullopt;
  return signature;
}

/// The `__global__` function, which tells the compiler the input behind each handle.
std::string kernel_definition(const Emission& emission, const EntrySignature& signature) {
  const Problem& problem = emission.problem();
  const std::vector<const KernelArgument*> specs = parameters_of(problem.kernel.value());
  std::vector<std::string> declarations;
  std::vector<std::string> arguments;
  for (std::size_t k = 0; k < specs.size(); ++k) {
    const EntryParameter& parameter = signature.parameters[k];
    declarations.push_back(
        renamed(parameter.declaration,
                {{"cudaTextureObject_t", "textune_texture"}, {"CUtexObject", "textune_texture"}}));
    std::string argument = parameter.name.empty() ? "{}" : parameter.name;
    for (const auto& leaf : layout_with(*specs[k], texture_bytes(emission)).leaves) {
      if (leaf.argument->kind != ArgumentKind::texture || parameter.name.empty()) continue;
      argument = fmt::format("textune_detail::holding_input<{}, {}>({})",
                             problem.input_of(*leaf.argument), leaf.offset_bytes, argument);
    }
    arguments.push_back(argument);
  }
  const std::string instance = signature.template_head.empty()
                                   ? ""
                                   : fmt::format("<{}>", fmt::join(signature.template_names, ", "));
  // The brackets keep the name from being taken for the macro.
  std::string code = fmt::format(
      "{} __global__ void ({})({}) {{ {}{}({}); }}", signature.template_head, signature.name,
      fmt::join(declarations, ", "), body_name, instance, fmt::join(arguments, ", "));
  for (auto scope = signature.namespaces.rbegin(); scope != signature.namespaces.rend(); ++scope)
    code = fmt::format("namespace {} {{ {} }}", *scope, code);
  std::ranges::replace(code, '\n', ' ');
  return code;
}

/// Another source file would link to such a function, and pass it a bare handle.
std::set<std::string> c_functions_with_handles(const std::string& text) {
  std::vector<std::string_view> tokens = tokens_of(text);
  std::erase_if(tokens, [](std::string_view token) {
    return token.starts_with("//") || token.find_first_not_of(" \t\n") == std::string_view::npos;
  });
  std::set<std::string> names;
  std::string_view name;
  bool is_c = false;
  int c_block_depth = 0;  // Within extern "C" { }, this counts the open braces.
  bool on_device = false;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if (token == "C" && i > 1 && tokens[i - 2] == "extern") is_c = true;
    if (token == "__global__" || token == "__device__") on_device = true;
    if (token == "(" && name.empty()) name = tokens[i - 1];
    if ((token == "cudaTextureObject_t" || token == "CUtexObject") &&
        (is_c || c_block_depth == 1) && !on_device && !name.empty() && is_identifier(name))
      names.emplace(name);
    if (token == "{" && (c_block_depth > 0 || (is_c && tokens[i - 1] == "\""))) ++c_block_depth;
    if (token == "}" && c_block_depth > 0) --c_block_depth;
    if (token != "{" && token != "}" && token != ";") continue;
    is_c = on_device = false;
    name = {};
  }
  return names;
}

}  // namespace

std::int64_t texture_bytes(const Emission& emission) {
  int planes = 1;
  for (const EmittedVariant& variant : emission.variants)
    planes = std::max(planes, most_planes(variant.plans));
  const std::int64_t alone = redirected_texture_bytes(planes, emission.variants[0].plans[0].shaken);
  // A view with a choice has a second binding, two pointers and an int, but no second handle.
  return emission.variants.size() == 1 ? alone : 2 * alone - 8 + 24;
}

std::string texture_type(const Emission& emission) {
  const bool names_driver =
      emission.results[0].kernel_text.value().find("cuda.h") != std::string::npos;
  return fmt::format(
      "\n// These must have been read before their types' names are redefined.\n"
      "#ifndef __CUDACC_RTC__\n#include <cuda.h>\n#include <cuda_runtime.h>\n#include "
      "<string.h>\n{}#endif\n\n"
      "#define TEXTUNE_FIRST_HANDLE {:#x}ull\n\n{}"
      "static_assert(sizeof(textune_texture) == {}, \"the offsets in this header assume it\");\n",
      names_driver ? "#else\n#include <cuda.h>\n" : "", first_input_handle,
      kernel_file("emit/cuda_texture.h"), texture_bytes(emission));
}

std::string redirection(const Emission& emission) {
  std::string code =
      fmt::format("\n// ---- CUDA's texture calls\n\n{}", kernel_file("emit/cuda_redirect.h"));
  std::vector<std::string> attempts;
  for (std::size_t i = 0; i < emission.problem().inputs.size(); ++i) {
    code += input_traits(emission, i);
    attempts.push_back(
        fmt::format("serves<geometry, form, Input{}>(texture, call, result, real)", i));
  }
  return code +
         fmt::format(
             "\ntemplate <Geometry geometry, Form form, class T>\nFUNCTION bool redirected(const "
             "textune_texture& texture, const Call& call, T* result, u64* real) {{\n  return "
             "{};\n}}\n",
             fmt::join(attempts, " ||\n         "));
}

DropIn drop_in_of(const Emission& emission) {
  DropIn drop_in;
  for (const char* type : {"cudaTextureObject_t", "CUtexObject"})
    drop_in.macros.push_back({type, define_line(type, "textune_texture")});
  for (const std::string& name : c_functions_with_handles(emission.results[0].kernel_text.value()))
    drop_in.lasting_macros += define_line(name, name + "_that_takes_a_tuned_texture");
  const std::optional<EntrySignature> signature = splittable_signature(emission);
  if (!signature) return drop_in;
  // The kernel's own definition becomes a declaration, and then the definition of its body.
  drop_in.macros.push_back(
      {signature->name,
       fmt::format("#define {0}(...) {0}(__VA_ARGS__); {1} static __device__ __forceinline__ void "
                   "{2}(__VA_ARGS__)\n",
                   signature->name, signature->template_head, body_name)});
  drop_in.closing = kernel_definition(emission, *signature);
  // Only a `__global__` function may have such a parameter.
  if (emission.results[0].kernel_text->find("__grid_constant__") != std::string::npos) {
    drop_in.macros.push_back({"__grid_constant__", "#define __grid_constant__\n"});
    drop_in.closing = renamed(drop_in.closing, {{"__grid_constant__", ""}});
  }
  return drop_in;
}

std::string size_checks(const Emission& emission, const std::string& entry) {
  const bool is_untouched = emission.results[0].variant.is_untouched();
  const std::vector<const KernelArgument*> specs = parameters_of(emission.problem().kernel.value());
  std::string code = fmt::format(
      "\n{}#line 1 \"kernel.entry and kernel.arguments\"\n"
      "typedef TextuneSizes<decltype({})> TextuneEntry;\n",
      kernel_file("user/sizes_cuda.h"), entry);
  code += fmt::format(
      "static_assert(TextuneEntry::count == {0}, \"kernel.arguments lists {0} parameters, "
      "and the kernel has another number\");\n",
      specs.size());
  for (std::size_t k = 0; k < specs.size(); ++k) {
    const std::int64_t bytes =
        layout_with(*specs[k], is_untouched ? 8 : texture_bytes(emission)).size_bytes;
    code += fmt::format(
        "static_assert(TextuneEntry::count != {} || TextuneEntry::bytes({}) == {}, {});\n",
        specs.size(), k, bytes,
        c_string(fmt::format(
            "kernel.arguments.{} describes {} bytes, and that parameter has another size",
            specs[k]->name, layout_with(*specs[k], 8).size_bytes)));
  }
  return code;
}

}  // namespace textune::cuda
