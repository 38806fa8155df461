#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <tuple>

#include "model/names.hpp"

namespace textune {

enum class Address { wrap, clamp, mirror, border, mirror101 };
constexpr auto names_of(Address) {
  return std::to_array<std::string_view>({"wrap", "clamp", "mirror", "border", "mirror101"});
}

enum class Filter { point, linear, cubic, catmull_rom };
constexpr auto names_of(Filter) {
  return std::to_array<std::string_view>({"point", "linear", "cubic", "catmull_rom"});
}

struct Sampler {
  std::array<Address, 3> address{Address::clamp, Address::clamp, Address::clamp};
  std::array<Filter, 3> filter{Filter::linear, Filter::linear, Filter::linear};
  Filter mip_filter = Filter::linear;  ///< point or linear
  bool normalized = false;
  double centre = 0.5;  ///< Texel i is centred at i + centre, over the size if normalized.
  int anisotropy = 1;
  double lod_bias = 0;
  double min_lod = 0;
  double max_lod = 1000;
  /// In sampled units; NaN or infinite for float formats only. Channel c takes border[c % 4].
  std::array<double, 4> border{};
  bool seamless = false;
  /// A tap of weight 0 is left out, so that a NaN there doesn't spread to the result.
  bool skip_zero_weights = false;

  /// The border goes by its bits, so that a sampler with a NaN there equals itself.
  bool operator==(const Sampler& other) const {
    const auto settings = [](const Sampler& s) {
      return std::tuple(s.address, s.filter, s.mip_filter, s.normalized, s.centre, s.anisotropy,
                        s.lod_bias, s.min_lod, s.max_lod,
                        std::bit_cast<std::array<std::uint64_t, 4>>(s.border), s.seamless,
                        s.skip_zero_weights);
    };
    return settings(*this) == settings(other);
  }
};

/// Which of `sample_at`, `sample_lod` and `sample_grad` a fetch is.
enum class LevelFrom { base, lod, gradients };

/// Where to sample, in the sampler's own convention. For a cube, `at` is a direction.
struct Coordinate {
  std::array<double, 3> at{};
  int layer = 0;  ///< Clamped to the layers that exist.
  LevelFrom level_from = LevelFrom::base;
  double lod = 0;
  std::array<double, 3> dx{};  ///< The change in `at` from one output to the next in x,
  std::array<double, 3> dy{};  ///< and in y.
};

}  // namespace textune
