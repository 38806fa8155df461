#include "backends/cuda/textures.hpp"

namespace textune::cuda {
namespace {

std::unique_ptr<Texture> make_texture(Stream& stream, const CUDA_RESOURCE_DESC& resource,
                                      const CUDA_TEXTURE_DESC& descriptor, std::string_view call) {
  auto texture = std::make_unique<CudaTexture>(stream, cu().TexObjectDestroy);
  check(cu().TexObjectCreate(texture->object.out(), &resource, &descriptor, nullptr), call);
  return texture;
}

}  // namespace

std::unique_ptr<Texture> make_array_texture(Stream& stream, const CudaArray& array,
                                            const TextureState& state) {
  const ArrayShape& shape = array.shape();
  if (shape.levels > 1 && state.mip_linear && reads_integers(shape.format)) {
    refuse_call("blending mip levels needs a float result");
  }
  return make_texture(stream, array.resource(), texture_descriptor(shape.type, shape.format, state),
                      "creating a texture over an array");
}

std::unique_ptr<Texture> make_surface(Stream& stream, const CudaArray& array) {
  CUDA_RESOURCE_DESC resource = zeroed_resource(CU_RESOURCE_TYPE_ARRAY);
  resource.res.array.hArray = array.level(0);
  auto surface = std::make_unique<CudaTexture>(stream, cu().SurfObjectDestroy);
  check(cu().SurfObjectCreate(surface->object.out(), &resource), "creating a surface");
  return surface;
}

std::unique_ptr<Texture> make_linear_texture(Stream& stream, const BufferView& view, Format format,
                                             std::int64_t texels) {
  const std::int64_t size_bytes = texels * block_bytes(format);
  CUDA_RESOURCE_DESC resource = zeroed_resource(CU_RESOURCE_TYPE_LINEAR);
  resource.res.linear.devPtr = address_in(*view.buffer, view.offset_bytes, size_bytes);
  resource.res.linear.format = array_format(format);
  resource.res.linear.numChannels = format.channels;
  resource.res.linear.sizeInBytes = size_bytes;
  return make_texture(stream, resource, texture_descriptor(ImageType::d1_buffer, format, {}),
                      "creating a linear texture");
}

std::unique_ptr<Texture> make_pitched_texture(Stream& stream, const BufferView& view, Format format,
                                              const Extent& extent, const TextureState& state) {
  const std::int64_t row_bytes = dense_bytes(format, {extent[0], 1, 1});
  const std::int64_t pitch_bytes = pitches_of(view, row_bytes, extent[1], 1).row_bytes;
  CUDA_RESOURCE_DESC resource = zeroed_resource(CU_RESOURCE_TYPE_PITCH2D);
  resource.res.pitch2D.devPtr =
      address_in(*view.buffer, view.offset_bytes, (extent[1] - 1) * pitch_bytes + row_bytes);
  resource.res.pitch2D.format = array_format(format);
  resource.res.pitch2D.numChannels = format.channels;
  resource.res.pitch2D.width = extent[0];
  resource.res.pitch2D.height = extent[1];
  resource.res.pitch2D.pitchInBytes = pitch_bytes;
  return make_texture(stream, resource, texture_descriptor(ImageType::d2, format, state),
                      "creating a pitched texture");
}

}  // namespace textune::cuda
