#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "reference/fetch_site.hpp"
#include "reference/image_view.hpp"

// Texture filtering in two steps: `blend_levels` splits a fetch into taps and mip levels, and
// `blend_texels` splits each of those into texels. A policy with ExactPolicy's members says what is
// rounded, so that the float64 sampler and the model of NVIDIA's share this code.
namespace textune {

/// The texels that a filter reads along one axis, from `first` on.
struct AxisWeights {
  std::int64_t first = 0;
  int count = 1;
  std::array<double, 4> weights{1};
};
AxisWeights axis_weights(Filter filter, double position);

/// The sampler's filters, with `point` on the axes that the image lacks.
std::array<Filter, 3> filters_in_use(const Image& image, const Sampler& sampler);

struct ExactPolicy {
  static FetchFootprint footprint(const FetchSite& site, int anisotropy) {
    return direct3d_footprint(gradient_ellipse(site), anisotropy);
  }
  /// The weight of the coarser of two mip levels in a linear blend.
  static double level_share(double fraction) { return fraction; }
  /// Converts a position from the texels of a level of `base_size` to those of a level of `size`.
  static double on_level(double position, std::int64_t base_size, std::int64_t size) {
    if (size == base_size) return position;
    return position * static_cast<double>(size) / static_cast<double>(base_size);
  }
  static AxisWeights axis(Filter filter, double position) { return axis_weights(filter, position); }
  /// Texel `i`'s part of the weight `total`. In a policy that rounds, `ties_low` gives a tie to the
  /// lower texel.
  static double share(double total, const AxisWeights& axis, int i, bool /*ties_low*/) {
    return total * axis.weights[i];
  }
  /// Adds the weighted texels of one plane, which `each_tap` passes to its argument, to `sum`.
  static void add_plane(const auto& each_tap, int channels, Texel& sum) {
    each_tap([&](double weight, const Texel& texel) {
      for (int c = 0; c < channels; ++c) sum[c] += weight * texel[c];
    });
  }
};

/// Adds the filtered value at `position`, times `total`, to `sum`.
template <class Policy>
void blend_texels(const Policy& policy, const LevelReader& level,
                  const std::array<Filter, 3>& filters, const Triple& position, double total,
                  Texel& sum) {
  const auto along = [&](int axis) {
    return policy.axis(filters[axis],
                       level.indexable_position(axis, position[axis], filters[axis]));
  };
  const AxisWeights x = along(0);
  const AxisWeights y = along(1);
  const AxisWeights z = along(2);
  for (int k = 0; k < z.count; ++k) {
    const double plane = policy.share(total, z, k, false);
    const auto each_tap = [&](const auto& take) {
      for (int i = 0; i < x.count; ++i) {
        const double column = policy.share(plane, x, i, false);
        for (int j = 0; j < y.count; ++j) {
          const double weight = policy.share(column, y, j, i == 0);
          if (weight == 0) continue;  // A NaN next door stays out of a texel's centre.
          take(weight, level.read({x.first + i, y.first + j, z.first + k}));
        }
      }
    };
    policy.add_plane(each_tap, level.channels(), sum);
  }
}

/// Calls `blend(level, position, share, sum)` for each tap and level, and returns the taps' mean.
template <class Policy, class Blend>
Texel blend_levels(const Policy& policy, const ImageView& view, const Sampler& sampler,
                   const Coordinate& coordinate, const Blend& blend) {
  const Image& image = *view.image;
  const FetchSite site = locate_fetch(image, sampler, coordinate);
  const FetchFootprint footprint = coordinate.level_from == LevelFrom::gradients
                                       ? policy.footprint(site, sampler.anisotropy)
                                       : FetchFootprint{.lod = coordinate.lod};
  double lod =
      coordinate.level_from == LevelFrom::base ? 0 : biased_lod(image, sampler, footprint.lod);
  if (sampler.mip_filter == Filter::point) lod = std::floor(lod + 0.5);
  const int lower = static_cast<int>(lod);
  const double upper_share = policy.level_share(lod - lower);

  Texel sum{};
  for (int step = 0; step < 2; ++step) {
    const double share = step == 0 ? 1 - upper_share : upper_share;
    if (share == 0) continue;
    const LevelReader level(view, sampler, lower + step, site.slice);
    for (int tap = 0; tap < footprint.taps; ++tap) {
      Triple position = tap_position(site, footprint, tap);
      for (int axis = 0; axis < 3; ++axis) {
        position[axis] = policy.on_level(position[axis], image.extent[axis], level.size()[axis]);
      }
      blend(level, position, share, sum);
    }
  }
  for (int c = 0; c < image.format.channels; ++c) sum[c] /= footprint.taps;
  return sum;
}

}  // namespace textune
