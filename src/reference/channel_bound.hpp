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

/// The values that those in `range` round and saturate to in one channel of a format.
ValueRange as_stored(const ValueRange& range, Format format, int channel);

/// What one channel of a fetch, or of a weighted sum of fetches, may honestly be: one of a few
/// choices, give or take errors that each scale with one of the terms. The terms don't depend on
/// how texels are stored, so one bound serves many variants.
struct ChannelBound {
  struct Terms {
    double rounding = 0;   ///< The most that float32 coordinates and weights move the value.
    double hardware = 0;   ///< The same for the texture unit's coarser coordinates.
    double spread = 0;     ///< The range of the texels that the texture unit's weights fall on.
    double magnitude = 0;  ///< The sum of |weight * texel| at its largest.
    double gain = 0;       ///< The sum of |weight|.
    double border = 0;     ///< The weight of the fetches that touch the border.
  };

  /// Where rounding can pick either texel, level, face or tap count, each pick is a choice. The
  /// values between them are not. With too many to list, one range takes them all in.
  std::array<ValueRange, 8> choices{};
  int count = 1;
  Terms terms;
  int operations = 0;  ///< Float roundings on the longest path to the value.
  /// A NaN or infinity is involved, so that the value depends on the order of operations.
  bool undefined = false;
  /// A NaN or infinity has no weight, but is so near that rounding may give it some.
  bool beside_hole = false;

  /// this += weight * other
  void add(const ChannelBound& other, double weight);
  /// Admits whatever `other` admits too.
  void unite(const ChannelBound& other);
  /// Admits the values between the choices too.
  void bridge();
  /// Whether the bound can tell that `value` is right or wrong.
  [[nodiscard]] bool judges(double value) const;
  /// How far the value is from the nearest choice. It is infinite for a NaN.
  [[nodiscard]] double distance(double value) const;
};

/// How far from a choice a variant may honestly be.
struct Allowance {
  double rounding = 0;  ///< By float32 (or f64) arithmetic alone.
  double total = 0;     ///< With the texture unit's precision and narrowed storage.
};
/// `filtered_axes` counts the axes that are not point-filtered.
Allowance allowance_for(const ChannelBound& bound, const Arithmetic& arithmetic, bool srgb,
                        int filtered_axes);

}  // namespace textune
