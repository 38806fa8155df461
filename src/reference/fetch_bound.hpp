#pragma once

#include <span>
#include <vector>

#include "reference/channel_bound.hpp"
#include "reference/image_view.hpp"
#include "reference/pattern_model.hpp"

namespace textune {

/// A texel's bound is a bound for each of its channels.
using TexelBound = std::vector<ChannelBound>;

/// The part of an Arithmetic that decides which texels a fetch may read.
struct HardwareUse {
  bool filter = false;
  double coordinate_step = 0;  ///< Coordinates snap to this share of a texel, unless it is 0.
  /// The texture unit blends, so a read at a texel's centre may let a little of a neighbour in.
  bool leaks = false;
  bool levels = false;
  double level_step = 0;  ///< The levels of detail that the unit blends snap to this step.
  bool gradients = false;
  bool rough_gradients = false;
  bool leans_to_nearer_level = false;  ///< The blend of two levels may lean toward the nearer one.
  auto operator<=>(const HardwareUse&) const = default;
};
HardwareUse hardware_use(const Arithmetic& arithmetic, const Image& image, const Sampler& sampler);

/// Bounds the weighted sum of `taps` by interval reasoning over the texels that they may read.
TexelBound bound_taps(const ImageView& image, const Sampler& sampler, const HardwareUse& use,
                      std::span<const Tap> taps);

}  // namespace textune
