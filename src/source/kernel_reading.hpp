#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/image.hpp"
#include "model/sampler.hpp"
#include "model/user_kernel.hpp"

namespace textune {

/// One way in which a kernel reads a texture.
struct TextureRead {
  /// The spec's name for the texture. It is empty where the outline can't tell which is read.
  std::string argument;
  std::string call;  ///< The call as a message shows it, such as "tex2D<float4> (blur.cu:12)".
  std::optional<ImageType> image;
  /// The type that is returned, if it is known. It has one channel where the call doesn't say.
  std::optional<Format> texel;
  /// Whether the read is surely compiled for this texture. One in a template may be dead code.
  bool is_certain = true;
  bool has_sampler = false;        ///< Whether an OpenCL read is given a sampler.
  std::optional<Sampler> sampler;  ///< An OpenCL read's constant sampler.
  std::string sampler_argument;    ///< The spec's name for an OpenCL read's sampler parameter.
  bool operator==(const TextureRead&) const = default;
};

/// Reads the kernel's file, and throws InputError where the spec can't be right for it. It sets the
/// language, and whatever else the source settles: gathers, alignments and a required block.
void complete_from_source(UserKernel& kernel);

/// The reads of a completed kernel that is taken as written.
std::vector<TextureRead> texture_reads(const UserKernel& kernel);

}  // namespace textune
