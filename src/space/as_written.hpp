#pragma once

#include <optional>

#include "model/error.hpp"
#include "space/texture_plan.hpp"

// The textures of a kernel that is taken as written. Its own calls can read only a *native*
// texture, which has the image's own type and format, and just the settings of the spec's sampler.
namespace textune {

/// The method by which the untouched kernel reads an image, unless `baseline` names another
/// storage.
Method untouched_method(const Problem& problem, std::size_t input);

/// Says why no native texture has this method, if that is so.
std::optional<Refusal> native_refusal(const Problem& problem, std::size_t input,
                                      const Method& method);

/// The method must be one that `native_refusal` allows.
TexturePlan native_texture(const Problem& problem, std::size_t input, const Method& method,
                           const DeviceInfo& device);

/// Refuses a device of another back end than the one whose language the kernel is in.
std::optional<Refusal> language_refusal(const UserKernel& kernel, const DeviceInfo& device);

/// Says what a kernel's file is, as in "blur.cu is CUDA C++".
std::string language_in_words(const UserKernel& kernel);

}  // namespace textune
