#include "backends/vulkan/compiler.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "backends/device_kernels.hpp"
#include "backends/vulkan/slang.hpp"
#include "setup/disk_cache.hpp"

namespace textune::vulkan {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledKernel::Parameter, kind, place, size_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledKernel, spirv, parameters, read_constants,
                                   values_binding, values_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledProgram, kernels, constants)

namespace {

using Globals = std::map<std::string, nlohmann::json>;

std::uint32_t binding_of(const nlohmann::json& global) { return global.at("binding").at("index"); }

CompiledKernel placed_parameters(const KernelSignature& signature, const Globals& globals) {
  CompiledKernel kernel;
  std::size_t field = 0;
  for (const KernelSignature::Parameter& parameter : signature.parameters) {
    const auto texture = globals.find(texture_name(signature.name, kernel.parameters.size()));
    if (texture != globals.end()) {
      kernel.parameters.push_back({parameter.kind, binding_of(texture->second)});
      continue;
    }
    const nlohmann::json& values = globals.at(values_name(signature.name));
    const auto& place = values.at("type").at("elementType").at("fields").at(field++).at("binding");
    const auto& placed = kernel.parameters.emplace_back(
        CompiledKernel::Parameter{parameter.kind, place.at("offset"), place.at("size")});
    kernel.values_binding = binding_of(values);
    kernel.values_bytes = placed.place + placed.size_bytes;
  }
  return kernel;
}

std::map<std::string, std::uint32_t> constants_among(const Globals& globals) {
  std::map<std::string, std::uint32_t> constants;
  for (const auto& [name, global] : globals) {
    if (name.starts_with("textune_")) continue;
    // Slang takes a variable outside any function for an input, which nothing would fill.
    if (global.at("type").at("kind") != "constantBuffer") {
      throw CompileError(fmt::format(
          "{} is a variable outside any function; declare a constant there as TABLE", name));
    }
    constants[name] = binding_of(global);
  }
  return constants;
}

CompiledProgram compile_afresh(std::string source, const std::vector<std::string>& options) {
  const auto with_kernels_as = [&](std::string_view word) {
    std::vector<std::string> all = options;
    all.push_back(fmt::format("-DTEXTUNE_KERNEL={}", word));
    return all;
  };
  const std::vector<KernelSignature> signatures =
      kernel_signatures(slang_preprocess(source, with_kernels_as(kernel_mark)));
  std::vector<std::string> entry_points;
  for (const KernelSignature& signature : signatures) {
    source += entry_point_text(signature);
    entry_points.push_back(entry_point_name(signature.name));
  }
  SlangOutput output = slang_compile(source, with_kernels_as("[ForceInline]"), entry_points);
  const auto reflection = nlohmann::json::parse(output.reflection);
  Globals globals;
  for (const nlohmann::json& global : reflection.at("parameters"))
    globals[global.at("name")] = global;
  CompiledProgram program{.constants = constants_among(globals)};
  for (std::size_t i = 0; i < signatures.size(); ++i) {
    CompiledKernel& kernel = program.kernels[signatures[i].name];
    kernel = placed_parameters(signatures[i], globals);
    kernel.spirv = std::move(output.modules[i]);
    for (const nlohmann::json& global : reflection.at("entryPoints").at(i).at("bindings")) {
      if (program.constants.contains(global.at("name")) &&
          global.at("binding").value("used", 1) != 0)
        kernel.read_constants.push_back(binding_of(global));
    }
  }
  return program;
}

}  // namespace

CompiledProgram compile(const std::string& source, std::vector<std::string> options,
                        const CompileTarget& target) {
  const std::string whole = fmt::format("{}\n#line 1 \"textune's entry points\"\n{}",
                                        respelt_for_slang(source, target.has_doubles),
                                        device_kernel_files().at("device/vulkan_launch.slang"));
  // Drivers optimise SPIR-V themselves. The scalar layout is C's, so structs match the host's.
  // Slang would otherwise guess each integer texture's format from the type of its result.
  options.insert(options.end(), {"-O0", "-fvk-use-scalar-layout", "-default-image-format-unknown"});
  options.push_back(fmt::format("-DTEXTUNE_KEEPS_NAN={}", target.keeps_nan_bits));
  if (target.fetches_in_quads) options.emplace_back("-DTEXTUNE_FETCHES_IN_QUADS");
  if (!is_self_contained(source, options)) return compile_afresh(whole, options);
  const DiskCache cache = DiskCache::from_environment();
  const std::string key =
      program_key(slang_version() + " under textune " TEXTUNE_VERSION, options, whole);
  if (const auto stored = cache.load(key)) return nlohmann::json::from_cbor(*stored);
  CompiledProgram program = compile_afresh(whole, options);
  std::string stored;
  nlohmann::json::to_cbor(program, stored);
  cache.store(key, stored);
  return program;
}

}  // namespace textune::vulkan
