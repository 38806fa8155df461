// docs/sampling.md says which of these rules real outputs confirm.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "reference/filter_ladder.hpp"
#include "reference/float32.hpp"
#include "reference/nvidia_formats.hpp"
#include "reference/sampler.hpp"

namespace textune {
namespace {

double to_256ths(double value) { return std::floor(value * 256 + 0.5) / 256; }

/// The texture unit's stand-in for a vector's length.
double approximate_norm(Triple vector) {
  for (double& part : vector) part = std::abs(part);
  std::ranges::sort(vector);
  return vector[2] + vector[1] * 11 / 32 + vector[0] / 4;
}

/// The longest of the two gradients and their diagonals, with 11/16 for 1/sqrt(2).
double approximate_major(const FetchSite& site) {
  Triple sum{};
  Triple difference{};
  for (int axis = 0; axis < 3; ++axis) {
    sum[axis] = (site.dx[axis] + site.dy[axis]) * 11 / 16;
    difference[axis] = (site.dx[axis] - site.dy[axis]) * 11 / 16;
  }
  return std::max({approximate_norm(site.dx), approximate_norm(site.dy), approximate_norm(sum),
                   approximate_norm(difference)});
}

struct NvidiaPolicy {
  NvidiaFormat format;
  bool normalized;  ///< Whether the unit is given normalised coordinates.
  int anisotropy;
  std::optional<FetchSite> chords;  ///< What the unit makes of a cube's gradients.

  [[nodiscard]] FetchFootprint footprint(const FetchSite& given, int most_taps) const {
    const FetchSite& site = chords ? *chords : given;
    if (most_taps == 1) return {.lod = std::log2(approximate_major(site))};
    const GradientEllipse ellipse = gradient_ellipse(site);
    FetchFootprint footprint = direct3d_footprint(ellipse, most_taps);
    if (footprint.taps > 1)
      footprint.taps = std::min(footprint.taps + footprint.taps % 2, most_taps);
    if (chords) footprint.line[2] = 0;  // Taps stay in the face's plane.
    return footprint;
  }

  /// Anisotropy steepens the blend, whichever way the level was chosen.
  [[nodiscard]] double level_share(double fraction) const {
    const double truncated = std::floor(fraction * 256) / 256;
    if (anisotropy < 2) return truncated;
    const double steepness = anisotropy < 4 ? 1.5 : anisotropy < 8 ? 1.75 : 2;
    return to_256ths(std::clamp((truncated - 0.5) * steepness + 0.5, 0.0, 1.0));
  }

  [[nodiscard]] double on_level(double position, std::int64_t base_size, std::int64_t size) const {
    if (!normalized) return to_float32(position);
    double share = to_float32(position / static_cast<double>(base_size));
    if (!std::has_single_bit(static_cast<std::uint64_t>(size))) {
      share = std::floor(share * 0x1p21) / 0x1p21;
    }
    return share * static_cast<double>(size);
  }

  static AxisWeights axis(Filter filter, double position) {
    return axis_weights(filter, filter == Filter::point ? position : to_256ths(position));
  }

  /// Each texel's weight, not only each axis's, is a whole number of 256ths.
  static double share(double total, const AxisWeights& axis, int i, bool ties_low) {
    if (axis.count == 1) return total;
    const int rounded = ties_low ? 0 : 1;
    const double part = to_256ths(total * axis.weights[rounded]);
    return i == rounded ? part : total - part;
  }

  /// The unit aligns a plane's texels to the largest of them, which costs the others their low
  /// bits.
  void add_plane(const auto& each_tap, int channels, Texel& sum) const {
    Texel largest{};
    each_tap([&](double /*weight*/, const Texel& texel) {
      for (int c = 0; c < channels; ++c) largest[c] = std::max(largest[c], std::abs(texel[c]));
    });
    each_tap([&](double weight, const Texel& texel) {
      for (int c = 0; c < channels; ++c) sum[c] += weight * format.widen(texel[c], c, largest[c]);
    });
  }
};

/// What a kernel and the unit's input registers make of a fetch.
struct NvidiaFetch {
  NvidiaFetch(const ImageView& image, const Sampler& meant, const Coordinate& given)
      : sampler(meant),
        coordinate(rounded_to_float32(given)),
        policy{NvidiaFormat(image.image->format),
               meant.normalized || is_cube(image.image->type) ||
                   (image.image->levels > 1 && given.level_from != LevelFrom::base),
               meant.anisotropy} {
    for (int c = 0; c < 4; ++c) {
      if (sampler.border[c] != 0) sampler.border[c] = policy.format.border(sampler.border[c], c);
    }
    if (is_cube(image.image->type) && given.level_from == LevelFrom::gradients) {
      const auto face = static_cast<int>(locate_fetch(*image.image, meant, coordinate).slice % 6);
      policy.chords = locate_by_chords(*image.image, coordinate, face, 0);
    }
  }

  Sampler sampler;
  Coordinate coordinate;
  NvidiaPolicy policy;
};

/// Clamping acts on the coordinate, before its fraction is taken.
Triple clamped_first(const LevelReader& level, const Sampler& sampler, Triple position) {
  for (int axis = 0; axis < 3; ++axis) {
    if (level.seamless() || sampler.address[axis] != Address::clamp) continue;
    position[axis] = std::clamp(position[axis], 0.5, static_cast<double>(level.size()[axis]) - 0.5);
  }
  return position;
}

/// The hardware fetches that make up one axis of a filter.
struct AxisFetches {
  Filter filter = Filter::point;
  int count = 1;
  std::array<double, 4> at{};
  std::array<double, 4> weights{1};
};

/// A B-spline's weights pair up into two linear fetches. Catmull-Rom's differ in sign.
AxisFetches axis_fetches(Filter filter, double position) {
  if (filter == Filter::point || filter == Filter::linear) return {filter, 1, {position}};
  const AxisWeights axis = axis_weights(filter, position);
  const auto& w = axis.weights;
  const double centre = static_cast<double>(axis.first) + 0.5;
  if (filter == Filter::catmull_rom) {
    return {Filter::point, 4, {centre, centre + 1, centre + 2, centre + 3}, w};
  }
  return {
      Filter::linear,
      2,
      {to_float32(centre + w[1] / (w[0] + w[1])), to_float32(centre + 2 + w[3] / (w[2] + w[3]))},
      {w[0] + w[1], w[2] + w[3]}};
}

/// Cubic filters: the kernel sums the results of several fetches from each level.
void add_fetches(const NvidiaFetch& fetch, const LevelReader& level,
                 const std::array<Filter, 3>& filters, const Triple& position, double share,
                 Texel& sum) {
  const auto along = [&](int axis) {
    return axis_fetches(filters[axis],
                        level.indexable_position(axis, position[axis], filters[axis]));
  };
  const AxisFetches x = along(0);
  const AxisFetches y = along(1);
  const AxisFetches z = along(2);
  for (int n = 0; n < x.count * y.count * z.count; ++n) {
    const int i = n % x.count;
    const int j = n / x.count % y.count;
    const int k = n / x.count / y.count;
    const double weight = share * x.weights[i] * y.weights[j] * z.weights[k];
    if (weight == 0) continue;
    Texel part{};
    blend_texels(fetch.policy, level, {x.filter, y.filter, z.filter},
                 clamped_first(level, fetch.sampler, {x.at[i], y.at[j], z.at[k]}), 1, part);
    for (int c = 0; c < level.channels(); ++c) {
      sum[c] += weight * fetch.policy.format.narrow(part[c], c);
    }
  }
}

/// A fetch that blends nothing returns a texel's own bits, which the filter would alter.
bool reads_one_texel(const Image& image, const Sampler& sampler, const Coordinate& coordinate) {
  if (filters_in_use(image, sampler) != std::array{Filter::point, Filter::point, Filter::point}) {
    return false;
  }
  if (coordinate.level_from == LevelFrom::base) return true;
  if (coordinate.level_from == LevelFrom::gradients && sampler.anisotropy > 1) return false;
  return image.levels == 1 || sampler.mip_filter == Filter::point;
}

}  // namespace

Texel sample_nvidia(const ImageView& image, const Sampler& sampler, const Coordinate& coordinate) {
  const NvidiaFetch fetch(image, sampler, coordinate);
  const NvidiaFormat& format = fetch.policy.format;
  const auto filters = filters_in_use(*image.image, sampler);
  const bool unfiltered = reads_one_texel(*image.image, sampler, coordinate);
  const bool cubic = std::ranges::max(filters) > Filter::linear;
  const bool in_software = !format.filterable();

  const auto blend = [&](const LevelReader& level, const Triple& at, double share, Texel& sum) {
    if (unfiltered) {
      blend_texels(ExactPolicy{}, level, filters, at, share, sum);
    } else if (cubic) {
      add_fetches(fetch, level, filters, at, share, sum);
    } else {
      blend_texels(fetch.policy, level, filters, clamped_first(level, sampler, at), share, sum);
    }
  };
  Texel value = in_software
                    ? sample_ideal(image, sampler, fetch.coordinate)
                    : blend_levels(fetch.policy, image, fetch.sampler, fetch.coordinate, blend);
  if (image.image->format.scalar == Scalar::f64) return value;
  for (int c = 0; c < image.image->format.channels; ++c) {
    if (unfiltered) {
      value[c] = format.unfiltered(value[c], c);
    } else {
      value[c] = cubic || in_software ? to_float32(value[c]) : format.narrow(value[c], c);
    }
  }
  return value;
}

std::array<double, 4> gather_nvidia(const ImageView& image, const Sampler& sampler,
                                    const Coordinate& coordinate, int channel) {
  const NvidiaFetch fetch(image, sampler, {.at = coordinate.at, .layer = coordinate.layer});
  const FetchSite site = locate_fetch(*image.image, sampler, fetch.coordinate);
  const LevelReader level(image, fetch.sampler, 0, site.slice);
  const auto first = [&](int axis) {
    const double at = fetch.policy.on_level(site.at[axis], level.size()[axis], level.size()[axis]);
    return NvidiaPolicy::axis(Filter::linear, level.indexable_position(axis, at, Filter::linear))
        .first;
  };
  const std::int64_t i = first(0);
  const std::int64_t j = first(1);
  const auto texel = [&](std::int64_t x, std::int64_t y) {
    return fetch.policy.format.gathered(level.read({x, y, 0})[channel], channel);
  };
  return {texel(i, j + 1), texel(i + 1, j + 1), texel(i + 1, j), texel(i, j)};
}

}  // namespace textune
