#pragma once

#include "backends/cuda/memory.hpp"

namespace textune::cuda {

/// A texture object or a surface object: both are 64-bit handles.
struct CudaTexture : Texture {
  CudaTexture(Stream& stream, CUresult (*destroy)(CUtexObject)) : object(stream, destroy) {}
  Owned<CUtexObject> object;
};

std::unique_ptr<Texture> make_array_texture(Stream& stream, const CudaArray& array,
                                            const TextureState& state);
std::unique_ptr<Texture> make_surface(Stream& stream, const CudaArray& array);
std::unique_ptr<Texture> make_linear_texture(Stream& stream, const BufferView& view, Format format,
                                             std::int64_t texels);
std::unique_ptr<Texture> make_pitched_texture(Stream& stream, const BufferView& view, Format format,
                                              const Extent& extent, const TextureState& state);

}  // namespace textune::cuda
