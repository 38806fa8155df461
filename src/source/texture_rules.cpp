#include "source/texture_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "source/kernel_file.hpp"

namespace textune {
namespace {

bool is_read_as_floats(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  return type.normalized || type.kind == ChannelKind::floating;
}

std::optional<InputFault> format_fault(const UserKernel& kernel, Format format) {
  const std::string_view owner =
      kernel.language == cuda_language ? "a CUDA texture" : "an OpenCL image";
  if ((format.channels == 3 && !traits(format.scalar).is_compressed()) || format.channels > 4) {
    return InputFault{"image.format",
                      fmt::format("{} has 1, 2 or 4 channels, not {}; use {}", owner,
                                  format.channels, to_string({format.scalar, 4}))};
  }
  if (format.scalar != Scalar::f64) return {};
  return InputFault{"image.format",
                    fmt::format("{} can't hold f64; use f32, or i32x2 for a double's bits", owner)};
}

std::optional<InputFault> sampler_fault(const UserKernel& kernel, const Input& input) {
  const bool is_cuda = kernel.language == cuda_language;
  const std::string_view owner = is_cuda ? "a CUDA texture object" : "an OpenCL sampler";
  const auto fault = [&](const char* key, std::string_view lacks, std::string_view way_out) {
    return InputFault{key, fmt::format("{} has no {}; {}", owner, lacks, way_out)};
  };
  const Sampler& sampler = input.sampler;
  const Filter filter = sampler.filter[0];
  const auto uses = [&](Address mode) { return std::ranges::count(sampler.address, mode) > 0; };
  if (std::ranges::count(sampler.filter, filter) != 3)
    return fault("sampler.filter", "filter for each axis", "give one for all");
  if (filter != Filter::point && filter != Filter::linear)
    return fault("sampler.filter", fmt::format("{} filter", name_of(filter)),
                 "give the filter that your host code sets, point or linear");
  if (uses(Address::mirror101))
    return fault("sampler.address", "mirror101", "use mirror, wrap, clamp or border");
  if (sampler.centre != 0.5)
    return fault("sampler.centre", "texels centred on whole numbers", "leave the key out");
  if (!is_cuda) {
    if (std::ranges::count(sampler.address, sampler.address[0]) != 3)
      return fault("sampler.address", "address mode for each axis", "give one for all");
    if (!uses(Address::border) || sampler.border == BorderColour{}) return {};
    return fault("sampler.border", "border but 0", "leave the key out");
  }
  const ImageType type = input.image.type;
  if (type == ImageType::d1_buffer && filter == Filter::linear)
    return fault("sampler.filter", "filter for tex1Dfetch", "use point");
  if (filter == Filter::linear && !is_read_as_floats(input.image.format))
    return fault(
        "sampler.filter",
        fmt::format("linear filter for integers such as {}", to_string(input.image.format)),
        "use point");
  if (sampler.normalized || is_cube(type)) return {};
  if (uses(Address::wrap) || uses(Address::mirror)) {
    return InputFault{"sampler.address",
                      "without normalised coordinates CUDA silently clamps, and neither wraps nor "
                      "mirrors; use clamp, or set sampler.normalized"};
  }
  if (input.image.levels == 1) return {};
  return fault("sampler.normalized", "mip levels without normalised coordinates", "set it to true");
}

std::optional<InputFault> contradiction(const Sampler& given, const TextureRead& read) {
  const Sampler& own = read.sampler.value();
  const auto fault = [&](const char* key, std::string_view in_spec, std::string_view in_kernel) {
    const std::string sampler = read.sampler_argument.empty()
                                    ? "kernel's own sampler"
                                    : "shared sampler " + read.sampler_argument;
    return InputFault{
        key, fmt::format("{} contradicts the {}, which is {} in {}; leave the key out", in_spec,
                         sampler, in_kernel, read.call)};
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (given.address[axis] != own.address[axis])
      return fault("sampler.address", name_of(given.address[axis]), name_of(own.address[axis]));
    if (given.filter[axis] != own.filter[axis])
      return fault("sampler.filter", name_of(given.filter[axis]), name_of(own.filter[axis]));
  }
  if (given.normalized == own.normalized) return {};
  return fault("sampler.normalized", given.normalized ? "true" : "false",
               own.normalized ? "normalised" : "not normalised");
}

}  // namespace

std::optional<Format> texel_for_reads(const std::vector<TextureRead>& reads) {
  std::optional<Format> widest;
  for (const TextureRead& read : reads) {
    if (!read.texel) continue;
    if (widest && is_read_as_floats(*widest) != is_read_as_floats(*read.texel)) return {};
    if (!widest || read.texel->channels > widest->channels) widest = read.texel;
  }
  return widest;
}

Format format_read_as(Format format, Format texel) {
  if (!is_read_as_floats(texel)) return as_integer_format(format);
  using enum Scalar;
  for (const Scalar normalized : {unorm8, snorm8, unorm16, snorm16}) {
    if (as_integer_format({normalized}).scalar == format.scalar)
      return {normalized, format.channels};
  }
  return format;
}

bool can_be_filtered(const UserKernel& kernel, const Image& image,
                     const std::vector<TextureRead>& reads) {
  if (image.type == ImageType::d1_buffer || !is_read_as_floats(image.format)) return false;
  return kernel.language == cuda_language || reads.empty() ||
         std::ranges::any_of(reads, &TextureRead::has_sampler);
}

std::optional<InputFault> read_fault(const Image& image, const TextureRead& read) {
  if (read.image && read.image != image.type) {
    return InputFault{"image.type",
                      fmt::format("a {} image doesn't suit {}; use {}", name_of(image.type),
                                  read.call, name_of(*read.image))};
  }
  if (!read.texel || is_read_as_floats(*read.texel) == is_read_as_floats(image.format)) return {};
  Format suited = format_read_as(image.format, *read.texel);
  if (suited == image.format) suited.scalar = read.texel->scalar;
  const bool floats = is_read_as_floats(*read.texel);
  return InputFault{"image.format",
                    fmt::format("{} is read as {}, but {} returns {}; use {}",
                                to_string(image.format), floats ? "integers" : "floats", read.call,
                                floats ? "floats" : "integers", to_string(suited))};
}

std::optional<InputFault> input_fault(const UserKernel& kernel, const Input& input,
                                      const std::vector<TextureRead>& reads) {
  // Where the reads of one texture disagree, a template or a flag chooses among them.
  for (const bool of_type : {true, false}) {
    std::optional<InputFault> first;
    bool one_suits = false;
    for (TextureRead read : reads) {
      of_type ? read.texel.reset() : read.image.reset();
      const std::optional<InputFault> fault = read_fault(input.image, read);
      one_suits = one_suits || (!fault && (read.texel || read.image));
      if (!first && read.is_certain) first = fault;
    }
    if (first && !one_suits) return first;
  }
  for (const TextureRead& read : reads) {
    if (!read.sampler) continue;
    if (auto fault = contradiction(input.sampler, read)) return fault;
  }
  if (auto fault = format_fault(kernel, input.image.format)) return fault;
  return sampler_fault(kernel, input);
}

std::optional<std::string> two_samplers_fault(const std::vector<TextureRead>& reads) {
  const TextureRead* first = nullptr;
  for (const TextureRead& read : reads) {
    if (!read.sampler) continue;
    if (first == nullptr) first = &read;
    if (read.sampler == first->sampler) continue;
    return fmt::format(
        "kernel.arguments.{}: {} and {} read one image through different samplers, but an input "
        "has one; pass the image twice, as two inputs, or use one sampler",
        read.argument, first->call, read.call);
  }
  return {};
}

}  // namespace textune
