#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/sampler.hpp"
#include "source/source_type.hpp"

namespace textune {

/// The sampler of an OpenCL read: a constant, or one of the entry's parameters.
struct SamplerInSource {
  std::optional<Sampler> constant;
  const SourceToken* declared = nullptr;  ///< Where a constant that has a name is declared.
  std::string parameter;
};

/// A call that reads a texture, or reads or writes a surface.
struct TextureCall {
  const SourceToken* name = nullptr;
  std::string spelling;  ///< The name with its template argument, such as "tex2D<float4>".
  /// The entry's parameters that the handle may come from, such as "tex" or "view.volume". There
  /// are none where the outline lost track of it.
  std::vector<std::string> handles;
  /// Whether the entry surely leads here. It may not if the way passes an overloaded function.
  bool is_certain = true;
  bool is_in_template = false;
  std::optional<ImageType> image;  ///< CUDA's calls say which type of image they read.
  SourceType texel;                ///< The type that the call returns or writes.
  bool has_sampler = false;
  std::vector<SamplerInSource> samplers;  ///< There are none if the outline lost track of it.

  [[nodiscard]] bool gathers() const { return name->text == "tex2Dgather"; }
};

/// What the name of one of CUDA's texture or surface functions says.
struct CudaCallForm {
  ImageType image;
  bool is_surface = false;
  /// How many arguments a texture function takes, with its handle but without optional ones.
  std::size_t arguments = 0;
};
std::optional<CudaCallForm> cuda_call_form(std::string_view name);
/// The plain function that reads images of this type, such as tex2DLayered.
std::string_view cuda_call_for(ImageType image);

/// The texel type of read_imagef, write_imageui and the like, or nothing for any other name.
std::optional<SourceType> opencl_texel_type(std::string_view name);
/// The meaning of an OpenCL sampler constant.
Sampler opencl_sampler(std::int64_t bits);

/// Whether the text of an `asm` statement has an instruction that reads a texture.
bool has_texture_instruction(TokenSpan statement);

}  // namespace textune
