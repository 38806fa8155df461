#pragma once

#include <cuda.h>

#include "model/texture_state.hpp"

// Formats, array shapes and texture states in the driver's terms. An emitted header gets the same
// values, spelt for the runtime. Each function throws DeviceError for what CUDA can't express.
namespace textune::cuda {

/// CU_AD_FORMAT_UNORM_INT_101010_2, which early CUDA 12 headers lack.
constexpr auto packed_1010102 = static_cast<CUarray_format>(0x50);

constexpr auto no_packed_floats = "CUDA has no textures of packed floats";

/// The driver's and the runtime's name for a compressed format.
struct BlockFormat {
  CUarray_format driver;
  std::string_view runtime_kind;
};
BlockFormat block_format(Scalar scalar);

CUarray_format array_format(Format format);
bool reads_integers(Format format);
CUDA_ARRAY3D_DESCRIPTOR array_descriptor(const ArrayShape& shape);
CUDA_TEXTURE_DESC texture_descriptor(ImageType type, Format format, const TextureState& state);

}  // namespace textune::cuda
