#include "source/kernel_reading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/error.hpp"
#include "model/spelling.hpp"
#include "source/argument_check.hpp"
#include "source/kernel_reach.hpp"
#include "source/required_block.hpp"

namespace textune {
namespace {

using KernelFiles = std::vector<std::shared_ptr<const KernelFile>>;

ParameterValues first_macros(const UserKernel& kernel) {
  ParameterValues macros = kernel.default_parameters();
  const auto block = kernel.blocks.empty() ? std::array{16, 16, 1} : kernel.blocks.front();
  for (int axis = 0; axis < 3; ++axis)
    macros[block_side_macros[axis]] = {std::to_string(block[axis])};
  return macros;
}

/// The file with its default parameters, and then with each other value that may change its calls.
KernelFiles file_variations(const UserKernel& kernel) {
  constexpr std::size_t most_variations = 24;
  const ParameterValues first = first_macros(kernel);
  KernelFiles files{read_kernel_file(kernel, first)};
  for (const auto& [name, values] : kernel.parameters) {
    for (const ParameterValue& value : std::span(values).subspan(1)) {
      if (files.size() == most_variations) return files;
      if (value.number() && !files[0]->source.tested_macros.contains(name)) continue;
      ParameterValues macros = first;
      macros[name] = value;
      files.push_back(read_kernel_file(kernel, macros));
    }
  }
  return files;
}

void check_language(const UserKernel& kernel) {
  if (!kernel.as_written() || is_among(kernel.language, {cuda_language, opencl_language})) return;
  throw InputError(fmt::format("kernel.language: unknown value {}; use {} or {}, or leave it out",
                               in_quotes(kernel.language), cuda_language, opencl_language));
}

void check_entry(const UserKernel& kernel, const KernelFile& file) {
  const std::string name = file.entry_name();
  if (const OutlinedFunction* entry = file.entry_function()) {
    const TokenSpan head = entry->head;
    if (has_token(head, "KERNEL") || !arguments_of(entry->parameter_list, "SOURCE").empty()) {
      throw InputError(fmt::format(
          "kernel.arguments: {} ({}) is written with KERNEL or SOURCE, so it is not taken as "
          "written; give no language and no argument of kind texture, and take images by SOURCE",
          name, place_of(head.back())));
    }
    if (has_token(head, "__global__") != file.is_opencl()) return;
    throw InputError(fmt::format("kernel.language: {} ({}) is not written in {}; leave the key out",
                                 name, place_of(head.back()), kernel.language));
  }
  if (!file.is_whole()) return;
  std::vector<std::string_view> names;
  for (const OutlinedFunction* other : file.kernels()) {
    if (std::ranges::count(names, other->name) == 0) names.push_back(other->name);
  }
  if (std::ranges::count(names, name) > 0) return;
  // A macro from a header that wasn't found may make a kernel of it.
  const auto functions = file.outline.definitions_of(name);
  const bool is_helper = !functions.empty() && has_token(functions[0]->head, "__device__");
  const bool is_mentioned = std::ranges::any_of(file.outline.functions, [&](const auto& function) {
    return has_token(function.whole.first(function.whole.size() - function.body.size()), name) &&
           std::ranges::count(function.parameters, name, &Declaration::name) == 0;
  });
  if (!is_helper && (is_mentioned || (names.empty() && has_token(file.source.tokens, name))))
    return;
  throw InputError(fmt::format("kernel.entry: {} has no kernel {}; {}", kernel.file, name,
                               names.empty() ? "give a file with a __global__ or __kernel function"
                                             : suggestion(name, names)));
}

void check_reach(const UserKernel& kernel, const KernelReach& reach) {
  for (const Declaration* variable : reach.constants) {
    const auto gives_it = [&](const KernelArgument& argument) {
      return argument.kind == ArgumentKind::constant && argument.name == variable->name;
    };
    if (variable->is_initialised || std::ranges::any_of(kernel.arguments, gives_it)) continue;
    throw InputError(fmt::format(
        "kernel.arguments: the kernel reads the __constant__ variable {} ({}), which nothing "
        "fills; add an argument of that name, with the kind constant",
        variable->name, place_of(variable->place())));
  }
  if (reach.dynamic_shared && kernel.shared_bytes.empty()) {
    throw InputError(fmt::format(
        "kernel.shared_bytes: the kernel has the extern __shared__ array {} ({}); give its size "
        "in bytes, such as \"4 * block_threads\"",
        reach.dynamic_shared->name, place_of(reach.dynamic_shared->place())));
  }
}

template <class Take>
void for_each_texture(std::vector<KernelArgument>& arguments, const Take& take) {
  for (KernelArgument& argument : arguments) {
    if (argument.kind == ArgumentKind::texture) take(argument);
    for_each_texture(argument.members, take);
  }
}

std::optional<Format> texel_format(const TextureCall& call) {
  if (!call.texel.is_number()) return {};
  SourceType type = call.texel;
  if (call.gathers()) type.channels = 1;
  return parse_format(type.spec_name());
}

void add_reads(const TextureCall& call, const ArgumentsByPath& arguments,
               std::vector<TextureRead>& reads) {
  const std::string shown = fmt::format("{} ({})", call.spelling, place_of(*call.name));
  TextureRead read{.image = call.image,
                   .texel = texel_format(call),
                   .is_certain = call.is_certain && (!call.handles.empty() || !call.is_in_template),
                   .has_sampler = call.has_sampler};
  std::vector<std::string> names;
  for (const std::string& path : call.handles) {
    for (auto [at, end] = arguments.equal_range(path); at != end; ++at)
      names.push_back(at->second->name);
    // Which element of an array is read is not known.
    if (arguments.count(path) != 1) names.assign(1, "");
    if (arguments.count(path) != 1) break;
  }
  if (names.empty()) names.emplace_back();
  for (const std::string& name : names) {
    for (const SamplerInSource& sampler :
         call.samplers.empty() ? std::vector<SamplerInSource>(1) : call.samplers) {
      const auto parameter = arguments.find(sampler.parameter);
      read.argument = name;
      read.call = shown;
      if (sampler.declared != nullptr)
        read.call.insert(shown.size() - 1, ", with the sampler at " + place_of(*sampler.declared));
      read.sampler = sampler.constant;
      read.sampler_argument = parameter == arguments.end() ? "" : parameter->second->name;
      if (std::ranges::count(reads, read) == 0) reads.push_back(read);
    }
  }
}

/// Checks and completes the arguments, and returns the reads.
std::vector<TextureRead> examine(UserKernel& kernel, const KernelFiles& files) {
  const KernelFile& first = *files.front();
  const OutlinedFunction* entry = first.entry_function();
  if (entry == nullptr || !first.is_whole()) return {};
  std::vector<KernelReach> reaches;
  for (const auto& file : files) {
    if (file->entry_function() == nullptr || !file->is_whole()) continue;
    reaches.push_back(reach_of(*file, *file->entry_function()));
    if (!reaches.back().obstacles.empty()) throw InputError(reaches.back().obstacles.front());
  }
  const ArgumentsByPath arguments = match_arguments(first, *entry, kernel);
  std::vector<TextureRead> reads;
  // An OpenCL image has its type in its declaration.
  for (const Declaration& parameter : entry->parameters) {
    const auto image = first.file_scope().type_of(parameter).image;
    const auto argument = arguments.find(parameter.name);
    if (!image || argument == arguments.end()) continue;
    reads.push_back({argument->second->name,
                     fmt::format("image{}_t ({})", name_of(*image), place_of(parameter.place())),
                     image});
  }
  for (const KernelReach& reach : reaches) {
    check_reach(kernel, reach);
    for (const TextureCall& call : reach.texture_calls) add_reads(call, arguments, reads);
  }
  return reads;
}

void note_gathers(UserKernel& kernel, const std::vector<TextureRead>& reads) {
  for_each_texture(kernel.arguments, [&](KernelArgument& texture) {
    const bool is_not_flat = std::ranges::any_of(reads, [&](const TextureRead& read) {
      return read.argument == texture.name && read.image != ImageType::d2;
    });
    for (const TextureRead& read : reads) {
      if (!read.call.starts_with("tex2Dgather")) continue;
      texture.gathers |= read.argument == texture.name || (read.argument.empty() && !is_not_flat);
    }
  });
}

}  // namespace

void complete_from_source(UserKernel& kernel) {
  check_language(kernel);
  const auto file = read_kernel_file(kernel, first_macros(kernel));
  const bool has_texture =
      std::ranges::count(kernel.leaves(), ArgumentKind::texture, &KernelArgument::kind) > 0;
  if (file->language.empty() && !has_texture) return;
  kernel.language = file->language;
  check_entry(kernel, *file);
  note_gathers(kernel, examine(kernel, file_variations(kernel)));
  if (file->is_opencl() && has_token(file->source.tokens, "reqd_work_group_size"))
    keep_to_required_block(kernel);
}

std::vector<TextureRead> texture_reads(const UserKernel& kernel) {
  UserKernel copy = kernel;
  return examine(copy, file_variations(kernel));
}

}  // namespace textune
