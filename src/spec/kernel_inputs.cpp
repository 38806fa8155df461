#include "spec/kernel_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/error.hpp"
#include "source/texture_rules.hpp"
#include "space/setting_key.hpp"

namespace textune {
namespace {

template <class Take>
void for_each_leaf(std::vector<KernelArgument>& arguments, const Take& take) {
  for (KernelArgument& argument : arguments) {
    take(argument);
    for_each_leaf(argument.members, take);
  }
}

const KernelArgument* leaf_named(const UserKernel& kernel, const std::string& name) {
  for (const KernelArgument* argument : kernel.leaves()) {
    if (argument->name == name) return argument;
  }
  return nullptr;
}

std::vector<TextureRead> reads_at(const Problem& problem, const std::vector<TextureRead>& reads,
                                  std::size_t input) {
  return reads_of_input(*problem.kernel, reads, problem.inputs[input].name, problem.inputs.size());
}

/// The sampler that the read has: its constant, or that of the input which its parameter names.
std::optional<Sampler> sampler_of_read(const Problem& problem, const TextureRead& read) {
  if (read.sampler) return read.sampler;
  const KernelArgument* argument = leaf_named(*problem.kernel, read.sampler_argument);
  if (argument == nullptr || problem.input_of(*argument) == problem.inputs.size()) return {};
  return problem.inputs[problem.input_of(*argument)].sampler;
}

void take_sampler(const Settings& given, const Sampler& own, Sampler& sampler) {
  if (!given["sampler.address"]) sampler.address = own.address;
  if (!given["sampler.filter"]) sampler.filter = own.filter;
  if (!given["sampler.normalized"]) sampler.normalized = own.normalized;
}

}  // namespace

void connect_inputs(const Draft& draft, const std::vector<TextureRead>& reads, UserKernel& kernel) {
  if (draft.inputs.size() == 1) return;
  for_each_leaf(kernel.arguments, [&](KernelArgument& texture) {
    if (texture.kind != ArgumentKind::texture || !texture.input.empty()) return;
    const std::string name = texture.name.substr(texture.name.rfind('.') + 1);
    for (const Settings& given : draft.inputs) {
      if (given.get<std::string>("inputs.name", "") == name) texture.input = name;
    }
  });
  for_each_leaf(kernel.arguments, [&](KernelArgument& sampler) {
    if (sampler.kind != ArgumentKind::sampler || !sampler.input.empty()) return;
    const auto read = std::ranges::find(reads, sampler.name, &TextureRead::sampler_argument);
    const KernelArgument* texture =
        read == reads.end() ? nullptr : leaf_named(kernel, read->argument);
    sampler.input =
        texture != nullptr ? texture->input : draft.top().get<std::string>("inputs.name", "");
  });
}

std::vector<TextureRead> reads_of_input(const UserKernel& kernel,
                                        const std::vector<TextureRead>& reads,
                                        const std::string& name, std::size_t input_count) {
  std::vector<TextureRead> own;
  for (const TextureRead& read : reads) {
    const KernelArgument* texture = leaf_named(kernel, read.argument);
    if (input_count == 1 || (texture != nullptr && texture->input == name)) own.push_back(read);
  }
  return own;
}

std::optional<ImageType> type_for_reads(const std::vector<TextureRead>& reads) {
  std::optional<ImageType> type;
  for (const TextureRead& read : reads) {
    if (type && read.image && read.image != type) return {};
    if (read.image) type = read.image;
  }
  return type;
}

void settle_format(const Settings& given, const std::vector<TextureRead>& reads, Input& input) {
  const std::optional<Format> texel = texel_for_reads(reads);
  if (!texel) return;
  Format& format = input.image.format;
  const Setting* named = given["image.format"];
  if (named == nullptr && input.data.empty() && !given["image.layout"]) format = *texel;
  // No texture has three channels, so a colour picture is given a fourth.
  if (named == nullptr && format.channels == 3 && traits(format.scalar).normalized &&
      !given["image.layout"])
    format.channels = 4;
  // CUDA's channel descriptor gives the bits, and leaves it to the sampler how they are read.
  const bool is_open = named == nullptr || named->field.kind == Field::Kind::object;
  if (is_open && !given["sampler.read_as_integer"] && !given["sampler.srgb"])
    format = format_read_as(format, *texel);
}

void settle_samplers(const Draft& draft, const std::vector<TextureRead>& reads, Problem& problem) {
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    Input& input = problem.inputs[i];
    const std::vector<TextureRead> own = reads_at(problem, reads, i);
    if (!draft.inputs[i]["sampler.filter"] && !can_be_filtered(*problem.kernel, input.image, own))
      input.sampler.filter.fill(Filter::point);
    for (const TextureRead& read : own) {
      if (read.sampler) take_sampler(draft.inputs[i], *read.sampler, input.sampler);
    }
  }
  // Several images may be read through one sampler parameter, which is made for one of them.
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    for (const TextureRead& read : reads_at(problem, reads, i)) {
      const std::optional<Sampler> shared = sampler_of_read(problem, read);
      if (shared && !read.sampler)
        take_sampler(draft.inputs[i], *shared, problem.inputs[i].sampler);
    }
  }
}

void check_kernel_inputs(const std::string& spec_name, const Draft& draft,
                         const std::vector<TextureRead>& reads, const Problem& problem) {
  const auto refuse = [&](std::size_t input, const InputFault& fault) {
    const auto* row = std::ranges::find(setting_rows, fault.key, &SettingRow::path);
    if (const Setting* given = draft.inputs[input][Key(row - setting_rows.begin())])
      given->field.fail(fault.why);
    const std::string owner =
        problem.inputs.size() > 1 ? "inputs." + problem.inputs[input].name + "." : "";
    throw InputError(fmt::format("{}: {}{}: {}", spec_name, owner, fault.key, fault.why));
  };
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    std::vector<TextureRead> own = reads_at(problem, reads, i);
    if (const auto fault = two_samplers_fault(own))
      throw InputError(fmt::format("{}: {}", spec_name, *fault));
    for (TextureRead& read : own) read.sampler = sampler_of_read(problem, read);
    if (const auto fault = input_fault(*problem.kernel, problem.inputs[i], own)) refuse(i, *fault);
  }
  // A read that wasn't traced to its texture must at least suit one of them.
  for (const TextureRead& read : reads) {
    if (!read.argument.empty() || !read.is_certain) continue;
    const auto fault_of = [&](const Input& input) { return read_fault(input.image, read); };
    if (std::ranges::all_of(problem.inputs,
                            [&](const Input& input) { return fault_of(input).has_value(); }))
      refuse(0, *fault_of(problem.inputs.front()));
  }
}

}  // namespace textune
