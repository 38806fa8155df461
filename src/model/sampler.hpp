#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "model/names.hpp"

namespace textune {

TEXTUNE_NAMED_ENUM(Address, wrap, clamp, mirror, border, mirror101);

TEXTUNE_NAMED_ENUM(Filter, point, linear, cubic, catmull_rom);

/// Colours are compared by their bits, so that a sampler with a NaN border equals itself.
struct BorderColour : std::array<double, 4> {
  bool operator==(const BorderColour& other) const {
    using Bits = std::array<std::uint64_t, 4>;
    return std::bit_cast<Bits>(*this) == std::bit_cast<Bits>(other);
  }
};

struct Sampler {
  std::array<Address, 3> address{Address::clamp, Address::clamp, Address::clamp};
  std::array<Filter, 3> filter{Filter::linear, Filter::linear, Filter::linear};
  Filter mip_filter = Filter::linear;  ///< This is only ever point or linear.
  bool normalized = false;
  double centre = 0.5;  ///< Texel i is centred at i + centre, over the size if normalized.
  int anisotropy = 1;
  double lod_bias = 0;
  double min_lod = 0;
  double max_lod = 1000;
  /// The border colour, in the units of a sampled value. Channel c takes border[c % 4]. Only float
  /// formats may have a border that is NaN or infinite.
  BorderColour border{};
  bool seamless = false;
  /// A tap of weight 0 is left out, so that a NaN there doesn't spread to the result.
  bool skip_zero_weights = false;
  bool operator==(const Sampler&) const = default;
};

/// How a fetch chooses its mip level. These match `sample_at`, `sample_lod` and `sample_grad`.
enum class LevelFrom { base, lod, gradients };

/// The arguments of one fetch, in the sampler's units. For a cube, `at` is a direction.
struct Coordinate {
  std::array<double, 3> at{};
  int layer = 0;  ///< A fetch clamps this to the layers that exist.
  LevelFrom level_from = LevelFrom::base;
  double lod = 0;
  std::array<double, 3> dx{};  ///< This is the change in `at` from one output to the next in x.
  std::array<double, 3> dy{};  ///< This is the change in `at` from one output to the next in y.
};

}  // namespace textune
