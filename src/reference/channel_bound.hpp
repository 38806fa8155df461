#pragma once

#include <array>

#include "model/format.hpp"
#include "reference/arithmetic.hpp"
#include "reference/float32.hpp"

namespace textune {

struct ValueRange {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool contains(double value) const { return value >= low && value <= high; }
  [[nodiscard]] double width() const { return high - low; }
};

/// What `range` becomes when its ends are rounded and saturated to one channel of a format.
ValueRange as_stored(const ValueRange& range, Format format, int channel);

/// The values that one channel of a correct fetch, or of a weighted sum of fetches, may have: one
/// of a few choices, give or take errors that each scale with one of the terms. The terms don't
/// depend on how texels are stored, so one bound serves many variants.
struct ChannelBound {
  struct Terms {
    double rounding = 0;   ///< Float32 coordinates and weights move the value at most this far.
    double hardware = 0;   ///< The texture unit's coarser coordinates move it at most this far.
    double spread = 0;     ///< The texels that the texture unit blends differ by at most this.
    double magnitude = 0;  ///< This is the largest that the sum of |weight * texel| can be.
    double gain = 0;       ///< This is the sum of |weight|.
    double border = 0;     ///< The fetches that touch the border have this much weight.
  };

  /// Where rounding can pick either of two texels, levels, faces or tap counts, each outcome is a
  /// choice, and the values between them are wrong. Too many choices are merged into one range.
  std::array<ValueRange, 8> choices{};
  int count = 1;
  Terms terms;
  int operations = 0;  ///< The longest path to the value has this many float roundings.
  /// A NaN or infinity is involved, so that the value depends on the order of operations.
  bool undefined = false;
  /// A NaN or infinite texel has no weight, but is so near that rounding may give it some.
  bool beside_hole = false;

  /// Makes this the bound on `this + weight * other`.
  void add(const ChannelBound& other, double weight);
  /// Widens this bound to admit whatever `other` admits.
  void unite(const ChannelBound& other);
  /// Merges the choices into one range, which admits the values between them too.
  void bridge();
  /// Whether the bound can tell that `value` is right or wrong.
  [[nodiscard]] bool judges(double value) const;
  /// How far the value is from the nearest answer that the sampler may give. NaN gives infinity.
  [[nodiscard]] double distance(double value) const;
};

/// How far a correct variant's value may be from the nearest of a ChannelBound's choices.
struct Allowance {
  double rounding = 0;  ///< Float32 (or f64) arithmetic alone explains this much.
  double total = 0;     ///< The total adds the texture unit's precision and narrowed storage.
};
/// `filtered_axes` counts the axes that are not point-filtered.
Allowance allowance_for(const ChannelBound& bound, const Arithmetic& arithmetic, bool srgb,
                        int filtered_axes);

}  // namespace textune
