#pragma once

#include <array>

#include "model/image.hpp"
#include "model/sampler.hpp"

namespace textune {

/// Describes an opaque array, such as a CUDA array. Its format has 1, 2 or 4 channels and is never
/// f64. A texture reads u8 to i32 as integers and the other formats as floats, and decodes srgb8.
struct ArrayShape {
  ImageType type = ImageType::d2;  ///< An opaque array is never a d1_buffer.
  Extent box{1, 1, 1};             ///< Width, height and slices of level 0.
  Format format;
  int levels = 1;
  bool mipmapped = false;
  bool surface = false;
  bool gather = false;
  bool linear_tiling = false;  ///< The texels lie in rows, at a pitch that the driver chooses.
  bool operator==(const ArrayShape&) const = default;
};

/// What the texture unit is told, as opposed to the Sampler, which is what the user means.
struct TextureState {
  /// No hardware has mirror101, so it never appears here. All three modes are equal on a device
  /// that lacks `address_per_axis`.
  std::array<Address, 3> address{Address::clamp, Address::clamp, Address::clamp};
  bool linear = false;
  bool mip_linear = false;
  bool normalized = false;
  bool seamless = false;
  bool trilinear_optimisation = false;
  int anisotropy = 1;
  float lod_bias = 0;
  float min_lod = 0;
  float max_lod = 0;
  std::array<float, 4> border{};  ///< The colour is in the units that a hardware fetch returns.
  bool operator==(const TextureState&) const = default;
};

}  // namespace textune
