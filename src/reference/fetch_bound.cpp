#include "reference/fetch_bound.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/cell_bound.hpp"
#include "reference/filter_ladder.hpp"

namespace textune {
namespace {

/// The relative error of a few float32 operations, a division or a square root among them.
constexpr double few_roundings = 8 * float_roundoff;

// Vendors approximate the footprint's length, by the longer gradient (down to 1/sqrt(2) of it) or
// by a sum of its components, so their level lies this far below or above the exact one.
constexpr double vendor_lod_below = 0.6;
constexpr double vendor_lod_above = 0.25;

/// Whether float32 can work with the fetch at all: squares and fourth powers must stay finite.
bool fits_float32(const Image& image, const Coordinate& coordinate) {
  const int axes = is_cube(image.type) ? 3 : dimensions(image.type);
  const auto below = [&](const Triple& vector, double limit) {
    return std::all_of(vector.begin(), vector.begin() + axes,
                       [&](double part) { return std::abs(part) < limit; });
  };
  if (!below(coordinate.at, 1e18)) return false;
  if (is_cube(image.type) && max_abs_component(coordinate.at) < 1e-18) return false;
  if (coordinate.level_from == LevelFrom::lod) return std::isfinite(coordinate.lod);
  return coordinate.level_from == LevelFrom::base ||
         (below(coordinate.dx, 1e18) && below(coordinate.dy, 1e18));
}

/// The levels that Vulkan's specification allows. It lets a gradient's largest component stand for
/// its length, which may be short by the root of the dimensions, or sqrt(2) times the sum of its
/// components. The longer gradient may be divided among any number of taps up to the anisotropy.
ValueRange rough_lods(const FetchSite& site, int axes, int anisotropy, double doubt) {
  ValueRange length;
  for (const Triple& gradient : {site.dx, site.dy}) {
    const double sum = std::abs(gradient[0]) + std::abs(gradient[1]) + std::abs(gradient[2]);
    length = {std::max(length.low, std::sqrt(dot_product(gradient, gradient) / axes) - doubt),
              std::max(length.high, std::numbers::sqrt2 * (sum + doubt))};
  }
  return {std::log2(length.low / anisotropy), std::log2(length.high)};
}

/// A site, and how far float32 may have moved it, in level-0 texels.
struct LooseSite {
  FetchSite site;
  Triple slack{};
  double gradient_slack = 0;
};

class FetchBounder {
 public:
  FetchBounder(const ImageView& view, const Sampler& sampler, const HardwareUse& use)
      : view_(view), image_(*view.image), sampler_(sampler), use_(use) {}

  [[nodiscard]] TexelBound bound(const Tap& tap) const {
    if (!fits_float32(image_, tap.coordinate)) return undefined_texel(image_.format.channels);
    if (!is_cube(image_.type)) return at_site(flat_site(tap), tap.coordinate);
    const double longest = max_abs_component(tap.coordinate.at);
    const double doubt = 2 * max_abs_component(tap.slack) + few_roundings * longest;
    if (doubt >= longest) return undefined_texel(image_.format.channels);
    TexelBound either;
    for (int face = 0; face < 6; ++face) {
      if (in_face_axes(face, tap.coordinate.at)[2] < longest - doubt) continue;
      unite_texel(either, at_site(face_site(tap, face), tap.coordinate));
    }
    return either;
  }

 private:
  [[nodiscard]] LooseSite flat_site(const Tap& tap) const {
    LooseSite loose{locate_fetch(image_, sampler_, tap.coordinate), tap.slack};
    for (int axis = 0; axis < 3 && sampler_.normalized; ++axis) {
      loose.slack[axis] *= static_cast<double>(image_.extent[axis]);
    }
    loose.gradient_slack =
        few_roundings * (max_abs_component(loose.site.dx) + max_abs_component(loose.site.dy));
    return loose;
  }

  [[nodiscard]] LooseSite face_site(const Tap& tap, int face) const {
    const Coordinate& coordinate = tap.coordinate;
    const auto side = static_cast<double>(image_.extent[0]);
    const double distance = in_face_axes(face, coordinate.at)[2];
    const double relative = 2 * max_abs_component(tap.slack) / distance + few_roundings;
    const double steepest = max_abs_component(coordinate.dx) + max_abs_component(coordinate.dy);
    return {locate_on_face(image_, coordinate, face),
            {relative * side, relative * side, 0},
            relative * side * steepest / distance};
  }

  [[nodiscard]] CellBounder cell(const FetchSite& site, int level) const {
    return {view_, sampler_, use_, level, site.slice};
  }

  [[nodiscard]] TexelBound at_site(const LooseSite& loose, const Coordinate& coordinate) const {
    const auto one_tap = [&](int level) {
      return cell(loose.site, level).filtered(loose.site.at, loose.slack);
    };
    if (coordinate.level_from == LevelFrom::base) return one_tap(0);
    if (coordinate.level_from == LevelFrom::lod) {
      const double doubt = few_roundings * std::abs(coordinate.lod);
      return over_levels({coordinate.lod - doubt, coordinate.lod + doubt}, one_tap);
    }
    const GradientEllipse ellipse = gradient_ellipse(loose.site);
    if (ellipse.major > 1e9) return undefined_texel(image_.format.channels);
    return use_.gradients ? vendor_taps(loose, coordinate) : direct3d_taps(loose, ellipse);
  }

  /// The gradients that a texture unit may go by: those given, and on a cube a quad's chords.
  [[nodiscard]] std::vector<FetchSite> gradient_readings(const FetchSite& site,
                                                         const Coordinate& coordinate) const {
    std::vector<FetchSite> readings{site};
    const auto face = static_cast<int>(site.slice % 6);
    for (int corner = 0; is_cube(image_.type) && corner < 4; ++corner) {
      readings.push_back(locate_by_chords(image_, coordinate, face, corner));
    }
    return readings;
  }

  [[nodiscard]] TexelBound vendor_taps(const LooseSite& loose, const Coordinate& coordinate) const {
    double doubt = loose.gradient_slack;
    // Cubes and volumes are fetched as a quad, whose coordinates are rounded before they are
    // subtracted.
    if (is_cube(image_.type) || image_.type == ImageType::d3) {
      doubt += few_roundings *
               (max_abs_component(loose.site.at) + static_cast<double>(image_.extent[0]));
    }
    ValueRange lengths{HUGE_VAL, 0};
    Triple reach = loose.slack;
    for (const FetchSite& reading : gradient_readings(loose.site, coordinate)) {
      const GradientEllipse ellipse = gradient_ellipse(reading);
      const double shortest = std::max(ellipse.minor, ellipse.major / sampler_.anisotropy);
      lengths = {std::min(lengths.low, shortest), std::max(lengths.high, ellipse.major)};
      for (int axis = 0; axis < 3; ++axis) {
        const double across = std::abs(reading.dx[axis]) + std::abs(reading.dy[axis]);
        reach[axis] = std::max(reach[axis], loose.slack[axis] + across / 2);
      }
    }
    const ValueRange lods =
        use_.rough_gradients
            ? rough_lods(loose.site, dimensions(image_.type), sampler_.anisotropy, doubt)
            : ValueRange{std::log2(std::max(lengths.low - doubt, 0.0)) - vendor_lod_below,
                         std::log2(lengths.high + doubt) + vendor_lod_above};
    return over_levels(lods, [&](int level) {
      const CellBounder bounder = cell(loose.site, level);
      return sampler_.anisotropy == 1 ? bounder.filtered(loose.site.at, loose.slack)
                                      : bounder.any_mean(loose.site.at, reach);
    });
  }

  [[nodiscard]] TexelBound direct3d_taps(const LooseSite& loose,
                                         const GradientEllipse& ellipse) const {
    FetchFootprint footprint = direct3d_footprint(ellipse, sampler_.anisotropy);
    const double major = std::max(ellipse.major, smallest_normal_float);
    const double major_doubt = std::min(2 * loose.gradient_slack / major + few_roundings, 1.0);
    // The determinant of a long, thin ellipse cancels: its error grows as the ratio squared.
    const double ratio = std::min(major / ellipse.minor, 1.0 * sampler_.anisotropy);
    const double doubt = std::min(major_doubt * ratio + few_roundings * ratio * ratio, 1.0);
    const double lod_doubt = doubt / std::numbers::ln2 + few_roundings * (2 + std::log2(1 + major));
    // The major axis of a near circle is poorly defined.
    const double turn = major_doubt * (1 + 2 / (1 - 1 / std::pow(std::max(ratio, 1.001), 2)));

    TexelBound either;
    const int most = std::min(taps_for_ratio(footprint.ratio * (1 + doubt)), sampler_.anisotropy);
    for (footprint.taps = taps_for_ratio(footprint.ratio * (1 - doubt)); footprint.taps <= most;
         ++footprint.taps) {
      Triple slack = loose.slack;
      for (int axis = 0; axis < 3 && footprint.taps > 1; ++axis) {
        slack[axis] += turn * major / 2 + 2 * float_roundoff * std::abs(loose.site.at[axis]);
      }
      const auto mean = [&](int level) {
        return mean_of_taps(loose.site, footprint, slack, level);
      };
      unite_texel(either,
                  over_levels({footprint.lod - lod_doubt, footprint.lod + lod_doubt}, mean));
    }
    return either;
  }

  [[nodiscard]] TexelBound mean_of_taps(const FetchSite& site, const FetchFootprint& footprint,
                                        const Triple& slack, int level) const {
    const CellBounder bounder = cell(site, level);
    TexelBound mean;
    for (int tap = 0; tap < footprint.taps; ++tap) {
      add_texel(mean, bounder.filtered(tap_position(site, footprint, tap), slack),
                1.0 / footprint.taps);
    }
    // 1 / taps may be a float32 even where the values are f64.
    for (ChannelBound& channel : mean) {
      if (footprint.taps > 1) channel.terms.rounding += few_roundings * channel.terms.magnitude;
    }
    return mean;
  }

  /// The levels of detail that the mip filter may be given, from those before bias and clamps.
  [[nodiscard]] ValueRange final_lods(const ValueRange& lods) const {
    const double last = image_.levels - 1;
    const auto loosened = [&](double lod, double direction) {
      const double bias_doubt = few_roundings * std::abs(sampler_.lod_bias);
      const double biased = biased_lod(image_, sampler_, lod + direction * bias_doubt);
      // The clamps are float32 too. The unit may cut both the level and the bias by a step.
      const double doubt = use_.levels                    ? 2 * use_.level_step
                           : biased == std::floor(biased) ? 0
                                                          : biased * 0x1p-23;
      return std::clamp(biased + direction * doubt, 0.0, last);
    };
    const ValueRange range{loosened(lods.low, -1), loosened(lods.high, 1)};
    const ValueRange nearest{std::floor(range.low + 0.5), std::floor(range.high + 0.5)};
    if (sampler_.mip_filter == Filter::point) return nearest;
    if (!use_.leans_to_nearer_level) return range;
    return {std::min(range.low, nearest.low), std::max(range.high, nearest.high)};
  }

  /// Bounds the value over a range of levels of detail. It is linear between two mip levels, so the
  /// ends of each piece bound it.
  template <class OnLevel>
  [[nodiscard]] TexelBound over_levels(const ValueRange& unbiased, const OnLevel& on_level) const {
    const ValueRange lods = final_lods(unbiased);
    TexelBound either;
    if (sampler_.mip_filter == Filter::point || lods.low == std::ceil(lods.high)) {
      for (auto level = static_cast<int>(lods.low); level <= static_cast<int>(lods.high); ++level) {
        unite_texel(either, on_level(level));
      }
      return either;
    }
    TexelBound lower = on_level(static_cast<int>(lods.low));
    for (auto level = static_cast<int>(lods.low); level < lods.high; ++level) {
      TexelBound upper = on_level(level + 1);
      for (const double lod : {lods.low, lods.high}) {
        unite_texel(either, level_blend(lower, upper, std::clamp(lod - level, 0.0, 1.0)));
      }
      lower = std::move(upper);
    }
    for (ChannelBound& channel : either) channel.bridge();
    return either;
  }

  [[nodiscard]] TexelBound level_blend(const TexelBound& lower, const TexelBound& upper,
                                       double share) const {
    TexelBound blend;
    add_texel(blend, lower, 1 - share);
    add_texel(blend, upper, share);
    for (std::size_t c = 0; c < blend.size(); ++c) {
      // As a lerp, the blend rounds at the size of the larger level, whatever its share.
      blend[c].terms.magnitude = std::max(lower[c].terms.magnitude, upper[c].terms.magnitude);
      // The unit splits each level's share into whole steps, however small that share is.
      if (use_.levels) blend[c].terms.spread = lower[c].terms.spread + upper[c].terms.spread;
    }
    return blend;
  }

  const ImageView& view_;
  const Image& image_;
  const Sampler& sampler_;
  HardwareUse use_;
};

}  // namespace

HardwareUse hardware_use(const Arithmetic& arithmetic, const Image& image, const Sampler& sampler) {
  const bool levels = arithmetic.hardware_levels || arithmetic.hardware_gradients;
  const bool filter = arithmetic.hardware_filter || levels;
  return {.filter = filter,
          .coordinate_step = filter && arithmetic.weight_bits < 23
                                 ? std::ldexp(1, -std::min(arithmetic.weight_bits, 8))
                                 : 0,
          .leaks = filter && std::ranges::max(filters_in_use(image, sampler)) != Filter::point,
          .levels = levels,
          .level_step = levels ? std::ldexp(1, -arithmetic.level_bits) : 0,
          .gradients = arithmetic.hardware_gradients,
          .rough_gradients = arithmetic.hardware_gradients && arithmetic.rough_gradients,
          .leans_to_nearer_level =
              levels && (arithmetic.trilinear_optimisation || sampler.anisotropy > 1)};
}

TexelBound bound_taps(const ImageView& image, const Sampler& sampler, const HardwareUse& use,
                      std::span<const Tap> taps) {
  const FetchBounder bounder(image, sampler, use);
  TexelBound sum(image.image->format.channels);
  for (const Tap& tap : taps) {
    if (!std::isfinite(tap.weight + tap.weight_slack + tap.slack[0] + tap.slack[1] +
                       tap.slack[2])) {
      return undefined_texel(image.image->format.channels);
    }
    const TexelBound fetch = bounder.bound(tap);
    add_texel(sum, fetch, tap.weight);
    // A pattern's weights are float32 even where the values are f64.
    const double doubt =
        tap.weight_slack + (tap.weight == 1 ? 0 : few_roundings * std::abs(tap.weight));
    for (std::size_t c = 0; c < sum.size(); ++c) {
      sum[c].terms.rounding += doubt * fetch[c].terms.magnitude;
    }
  }
  return sum;
}

}  // namespace textune
