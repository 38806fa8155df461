#include "backends/cuda/textures.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace textune::cuda {
namespace {

bool reads_integers(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  return type.kind != ChannelKind::floating && !type.normalized;
}

CUaddress_mode address_mode(Address address, bool normalized) {
  constexpr std::array modes{CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_CLAMP,
                             CU_TR_ADDRESS_MODE_MIRROR, CU_TR_ADDRESS_MODE_BORDER};
  require_hardware_address(address, normalized);
  return modes[static_cast<std::size_t>(address)];
}

CUfilter_mode filter_mode(bool linear) {
  return linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
}

// An integer texture takes its border as bit patterns inside the floats.
float border_word(Format format, float value) {
  if (!reads_integers(format)) return value;
  return std::bit_cast<float>(static_cast<std::uint32_t>(std::llrint(value)));
}

CUDA_TEXTURE_DESC texture_descriptor(ImageType type, Format format, const TextureState& state) {
  // The driver accepts this, though no result is defined for it.
  if (state.linear && reads_integers(format)) refuse_call("the linear filter needs a float result");
  CUDA_TEXTURE_DESC descriptor{};
  for (int axis = 0; axis < 3; ++axis) {
    // A 1D array is sampled as a row of a 2D one, so a border in y would blend into every value.
    const Address address = axis < dimensions(type) ? state.address[axis] : Address::clamp;
    descriptor.addressMode[axis] = address_mode(address, state.normalized);
  }
  descriptor.filterMode = filter_mode(state.linear);
  descriptor.mipmapFilterMode = filter_mode(state.mip_linear && !reads_integers(format));
  descriptor.maxAnisotropy = state.anisotropy;
  descriptor.mipmapLevelBias = state.lod_bias;
  descriptor.minMipmapLevelClamp = state.min_lod;
  descriptor.maxMipmapLevelClamp = state.max_lod;
  for (int c = 0; c < 4; ++c) descriptor.borderColor[c] = border_word(format, state.border[c]);
  if (reads_integers(format)) descriptor.flags |= CU_TRSF_READ_AS_INTEGER;
  if (state.normalized) descriptor.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (format.scalar == Scalar::srgb8) descriptor.flags |= CU_TRSF_SRGB;
  if (!state.trilinear_optimisation) descriptor.flags |= CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
  if (state.seamless && is_cube(type)) descriptor.flags |= CU_TRSF_SEAMLESS_CUBEMAP;
  return descriptor;
}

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
  const std::int64_t size_bytes = texels * texel_bytes(format);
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
  const std::int64_t row_bytes = extent[0] * texel_bytes(format);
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
