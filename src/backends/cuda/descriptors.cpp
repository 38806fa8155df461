#include "backends/cuda/descriptors.hpp"

#include <bit>
#include <cmath>
#include <map>

#include "setup/device.hpp"

namespace textune::cuda {
namespace {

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

}  // namespace

BlockFormat block_format(Scalar scalar) {
  using enum Scalar;
  static const std::map<Scalar, BlockFormat> spellings{
      {bc1, {CU_AD_FORMAT_BC1_UNORM, "UnsignedBlockCompressed1"}},
      {bc1_srgb, {CU_AD_FORMAT_BC1_UNORM_SRGB, "UnsignedBlockCompressed1SRGB"}},
      {bc2, {CU_AD_FORMAT_BC2_UNORM, "UnsignedBlockCompressed2"}},
      {bc2_srgb, {CU_AD_FORMAT_BC2_UNORM_SRGB, "UnsignedBlockCompressed2SRGB"}},
      {bc3, {CU_AD_FORMAT_BC3_UNORM, "UnsignedBlockCompressed3"}},
      {bc3_srgb, {CU_AD_FORMAT_BC3_UNORM_SRGB, "UnsignedBlockCompressed3SRGB"}},
      {bc4, {CU_AD_FORMAT_BC4_UNORM, "UnsignedBlockCompressed4"}},
      {bc4_signed, {CU_AD_FORMAT_BC4_SNORM, "SignedBlockCompressed4"}},
      {bc5, {CU_AD_FORMAT_BC5_UNORM, "UnsignedBlockCompressed5"}},
      {bc5_signed, {CU_AD_FORMAT_BC5_SNORM, "SignedBlockCompressed5"}},
      {bc6h, {CU_AD_FORMAT_BC6H_UF16, "UnsignedBlockCompressed6H"}},
      {bc6h_signed, {CU_AD_FORMAT_BC6H_SF16, "SignedBlockCompressed6H"}},
      {bc7, {CU_AD_FORMAT_BC7_UNORM, "UnsignedBlockCompressed7"}},
      {bc7_srgb, {CU_AD_FORMAT_BC7_UNORM_SRGB, "UnsignedBlockCompressed7SRGB"}},
  };
  return spellings.at(scalar);
}

CUarray_format array_format(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  if (type.is_compressed()) return block_format(format.scalar).driver;
  if (type.is_encoded()) refuse_call(no_packed_floats);
  if (format.scalar == Scalar::f64) refuse_call("no texture holds f64");
  if (format.scalar == Scalar::rgb10a2) return packed_1010102;
  if (type.kind == ChannelKind::floating)
    return type.bytes == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
  // Not the UNORM and SNORM formats, which drivers take for arrays only: these read the same.
  constexpr std::array unsigned_formats{CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16,
                                        CU_AD_FORMAT_UNSIGNED_INT32};
  constexpr std::array signed_formats{CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16,
                                      CU_AD_FORMAT_SIGNED_INT32};
  return (type.kind == ChannelKind::signed_integer ? signed_formats
                                                   : unsigned_formats)[type.bytes / 2];
}

bool reads_integers(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  return type.kind != ChannelKind::floating && !type.normalized;
}

CUDA_ARRAY3D_DESCRIPTOR array_descriptor(const ArrayShape& shape) {
  const bool sliced = has_slices(shape.type);
  CUDA_ARRAY3D_DESCRIPTOR descriptor{};
  // An extent of 0, not 1, marks an axis as absent.
  descriptor.Width = shape.box[0];
  descriptor.Height = dimensions(shape.type) > 1 ? shape.box[1] : 0;
  descriptor.Depth = sliced ? shape.box[2] : 0;
  descriptor.Format = array_format(shape.format);
  descriptor.NumChannels = shape.format.channels;
  if (has_layers(shape.type)) descriptor.Flags |= CUDA_ARRAY3D_LAYERED;
  if (is_cube(shape.type)) descriptor.Flags |= CUDA_ARRAY3D_CUBEMAP;
  if (shape.surface) descriptor.Flags |= CUDA_ARRAY3D_SURFACE_LDST;
  if (shape.gather) descriptor.Flags |= CUDA_ARRAY3D_TEXTURE_GATHER;
  return descriptor;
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
  if (is_srgb(format.scalar)) descriptor.flags |= CU_TRSF_SRGB;
  if (!state.trilinear_optimisation) descriptor.flags |= CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
  if (state.seamless && is_cube(type)) descriptor.flags |= CU_TRSF_SEAMLESS_CUBEMAP;
  return descriptor;
}

}  // namespace textune::cuda
