#pragma once

#include "model/format.hpp"

namespace textune {

/// How a variant computes, which decides how far a correct result may be from the reference.
struct Arithmetic {
  /// Whether values and weights are f64. Coordinates are always f32.
  bool double_precision = false;
  /// Whether the texture unit does the filtering, even with a point filter. Its coordinates may
  /// then have been rescaled, folded or merged (for a cubic filter) in float32, and its result is
  /// rounded to the stored format.
  bool hardware_filter = false;
  int weight_bits = 23;             ///< The texture unit's weights have this many fraction bits.
  int result_bits = 16;             ///< A hardware blend of integer texels has this many bits.
  bool hardware_decode = false;     ///< The texture unit decodes sRGB, from its coarse table.
  bool hardware_levels = false;     ///< The texture unit blends mip levels.
  bool hardware_gradients = false;  ///< The texture unit chooses the level and taps from gradients.
  int level_bits = 8;  ///< The texture unit keeps this many fraction bits of a level of detail.
  bool rough_gradients = false;  ///< It may take a gradient's length as roughly as Vulkan allows.
  double srgb_error = 0;         ///< A probe found its sRGB decoding to be off by this much.
  bool trilinear_optimisation = false;
  Scalar stored = Scalar::f32;  ///< The device holds this type: sampled = stored * scale + bias.
  double scale = 1;
  double bias = 0;
  double storage_error = 0;  ///< The largest change that narrowing or decoding makes to any texel.
};

}  // namespace textune
