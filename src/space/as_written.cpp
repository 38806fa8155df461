#include "space/as_written.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "model/spelling.hpp"

namespace textune {
namespace {

bool gathers_from(const Problem& problem, std::size_t input) {
  return std::ranges::any_of(problem.kernel->leaves(), [&](const KernelArgument* argument) {
    return argument->gathers && problem.input_of(*argument) == input;
  });
}

bool keeps_image_type(Storage storage, const Image& image) {
  const bool is_stack = has_layers(image.type) && !is_cube(image.type);
  switch (storage) {
    case Storage::linear:
      return image.type == ImageType::d1_buffer;
    case Storage::pitch2d:
      return image.type == ImageType::d2;
    case Storage::array:
      return image.type != ImageType::d1_buffer && !is_stack;
    case Storage::layered:
      return is_stack;
    case Storage::mipmapped:
      return image.type != ImageType::d1_buffer;
    default:
      return false;
  }
}

}  // namespace

Method untouched_method(const Problem& problem, std::size_t input) {
  if (!problem.kernel->reads_inputs()) return {.untouched = true};
  const Image& image = problem.inputs[input].image;
  Method method{.storage = Storage::mipmapped, .fetch = Fetch::hardware, .untouched = true};
  for (const Storage storage : {Storage::array, Storage::layered, Storage::linear}) {
    if (image.levels == 1 && keeps_image_type(storage, image)) method.storage = storage;
  }
  if (method.storage == Storage::linear) method.fetch = Fetch::point;
  return method;
}

std::optional<Refusal> native_refusal(const Problem& problem, std::size_t input,
                                      const Method& method) {
  const auto refuse = [](std::string why, std::string way_out) {
    return Refusal{"untouched", "baseline", std::move(why), std::move(way_out)};
  };
  if (!problem.has_kernel_as_written())
    return refuse("only a kernel that is taken as written runs untouched", "leave that out");
  const Input& source = problem.inputs[input];
  Method natural = untouched_method(problem, input);
  const std::string use_natural = fmt::format("use {} storage", name_of(natural.storage));
  const bool is_other = method.storage != natural.storage;
  if (is_other &&
      (!keeps_image_type(method.storage, source.image) || gathers_from(problem, input))) {
    return refuse(fmt::format("your kernel's own calls can't read this {} image from {} storage",
                              name_of(source.image.type), name_of(method.storage)),
                  use_natural);
  }
  if (method.storage == Storage::mipmapped && !source.sampler.normalized &&
      !is_cube(source.image.type)) {
    return refuse("a mipmapped texture takes only normalised coordinates",
                  is_other ? use_natural : "set sampler.normalized");
  }
  natural.storage = method.storage;
  natural.untouched = method.untouched;
  natural.trilinear_optimisation = method.trilinear_optimisation;
  if (method == natural) return std::nullopt;
  return refuse("your kernel's own calls fetch the texels as they are given",
                "give only a storage, a block and parameters");
}

TexturePlan native_texture(const Problem& problem, std::size_t input, const Method& method,
                           const DeviceInfo& device) {
  const Image& image = problem.inputs[input].image;
  const Sampler& sampler = problem.inputs[input].sampler;
  const ScalarTraits& type = traits(image.format.scalar);
  const bool has_mips = image.levels > 1;
  TexturePlan plan{.shape = {.type = image.type,
                             .box = level_box(image),
                             .format = image.format,
                             .levels = image.levels,
                             .mipmapped = method.storage == Storage::mipmapped,
                             .gather = gathers_from(problem, input)},
                   .returns_floats = type.normalized || type.kind == ChannelKind::floating,
                   .hardware_cube = is_cube(image.type),
                   .hardware_levels = has_mips,
                   .hardware_gradients = has_mips};
  if (method.storage == Storage::linear) return plan;
  TextureState& state = plan.state;
  state.seamless = sampler.seamless && is_cube(image.type);
  if (!state.seamless)
    std::copy_n(sampler.address.begin(), dimensions(image.type), state.address.begin());
  if (device.lacks.contains(Feature::address_per_axis)) state.address.fill(state.address[0]);
  state.linear = sampler.filter[0] == Filter::linear;
  state.normalized = sampler.normalized || is_cube(image.type);
  if (!has_mips) return plan;
  state.mip_linear = sampler.mip_filter == Filter::linear;
  state.trilinear_optimisation = method.trilinear_optimisation;
  state.anisotropy = sampler.anisotropy;
  state.lod_bias = static_cast<float>(sampler.lod_bias);
  clamp_levels(plan, problem.inputs[input], Access::any);
  return plan;
}

std::string language_in_words(const UserKernel& kernel) {
  std::string language = kernel.language;
  for (const std::string_view full : {"CUDA C++", "OpenCL C"}) {
    if (same_name(full.substr(0, full.find(' ')), kernel.language)) language = full;
  }
  return fmt::format("{} is {}", std::filesystem::path(kernel.file).filename().string(), language);
}

std::optional<Refusal> language_refusal(const UserKernel& kernel, const DeviceInfo& device) {
  if (!kernel.as_written() || kernel.language == device.backend) return std::nullopt;
  return Refusal{"device-language", "kernel.file",
                 fmt::format("{}, which the {} back end can't compile", language_in_words(kernel),
                             device.backend),
                 fmt::format("use a device such as {}:0", kernel.language)};
}

}  // namespace textune
