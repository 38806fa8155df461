#pragma once

#include "model/format.hpp"

namespace textune {

/// How a variant computes, which decides how far from float64 it may honestly be.
struct Arithmetic {
  bool double_precision = false;  ///< Values and weights are f64. Coordinates are always f32.
  /// Whether the texture unit blends, or picks the texel of a point filter. It is then given
  /// coordinates that were rescaled, folded or merged (cubic through linear taps) in float32, and
  /// rounds its result to the stored format.
  bool hardware_filter = false;
  int weight_bits = 23;             ///< Fraction bits of the texture unit's weights.
  int result_bits = 16;             ///< The bits of its result, where it blends integers.
  bool hardware_decode = false;     ///< The texture unit decodes sRGB, from its coarse table.
  bool hardware_levels = false;     ///< It blends mip levels,
  bool hardware_gradients = false;  ///< and chooses level and anisotropic taps from gradients.
  bool trilinear_optimisation = false;
  Scalar stored = Scalar::f32;  ///< What the device holds: sampled = stored * scale + bias.
  double scale = 1;
  double bias = 0;
  double storage_error = 0;  ///< The largest change that narrowing made to any texel.
};

}  // namespace textune
