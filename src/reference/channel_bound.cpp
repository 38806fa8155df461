#include "reference/channel_bound.hpp"

#include <algorithm>
#include <cmath>

namespace textune {
namespace {

using BoundTerms = ChannelBound::Terms;
constexpr std::array every_term{&BoundTerms::rounding,  &BoundTerms::hardware, &BoundTerms::spread,
                                &BoundTerms::magnitude, &BoundTerms::gain,     &BoundTerms::border};

ValueRange hull_of(const ChannelBound& bound) {
  ValueRange hull = bound.choices[0];
  for (int i = 1; i < bound.count; ++i) {
    hull = {std::min(hull.low, bound.choices[i].low), std::max(hull.high, bound.choices[i].high)};
  }
  return hull;
}

ValueRange weighted_sum(const ValueRange& sum, const ValueRange& part, double weight) {
  return {sum.low + weight * (weight < 0 ? part.high : part.low),
          sum.high + weight * (weight < 0 ? part.low : part.high)};
}

/// How much weight can end up on the wrong texel: half a fixed-point step for each axis's fraction,
/// and half a step each time that a weight is split in two.
double misplaced_weight(int filtered_axes, int weight_bits) {
  return std::ldexp(filtered_axes + (1 << filtered_axes) - 1, -1 - weight_bits);
}

/// How far rounding in the hardware filter may move a result of at most `size`. An f16 result is
/// rounded to f16. NVIDIA's filter widens integer texels to 16 bits, and rounds its result to as
/// many. Other vendors' keep fewer bits, and may cut them along each axis in turn.
double result_step(const Arithmetic& arithmetic, double size, int filtered_axes) {
  const ScalarTraits& type = traits(arithmetic.stored);
  const double scale = std::abs(arithmetic.scale);
  if (arithmetic.stored == Scalar::f16) return size * 0x1p-10 + scale * 0x1p-24;
  if (type.kind == ChannelKind::floating) return 0;
  const double span = scale * (type.normalized ? 1 : type.max_code());
  const int bits = arithmetic.result_bits - (type.kind == ChannelKind::signed_integer ? 1 : 0);
  const int roundings = arithmetic.result_bits < 16 ? std::max(filtered_axes, 1) : 2;
  return roundings * span / ((1 << bits) - 1);
}

}  // namespace

ValueRange as_stored(const ValueRange& range, Format format, int channel) {
  const auto stored = [&](double value) {
    Texel texel{};
    texel[channel] = value;
    std::array<std::byte, sizeof(Texel)> bytes{};
    encode(format, texel, bytes.data());
    return decode(format, bytes.data())[channel];
  };
  return {stored(range.low), stored(range.high)};
}

void ChannelBound::add(const ChannelBound& other, double weight) {
  for (const auto term : every_term) terms.*term += std::abs(weight) * other.terms.*term;
  operations = std::max(operations, other.operations) + 1;
  undefined = undefined || other.undefined;
  beside_hole = beside_hole || other.beside_hole;
  if (count * other.count > static_cast<int>(choices.size())) {
    bridge();
    choices[0] = weighted_sum(choices[0], hull_of(other), weight);
    return;
  }
  // Backwards, so that each of the old choices is read before it is overwritten.
  for (int n = count * other.count - 1; n >= 0; --n) {
    choices[n] = weighted_sum(choices[n % count], other.choices[n / count], weight);
  }
  count *= other.count;
}

void ChannelBound::unite(const ChannelBound& other) {
  for (const auto term : every_term) terms.*term = std::max(terms.*term, other.terms.*term);
  operations = std::max(operations, other.operations);
  undefined = undefined || other.undefined;
  beside_hole = beside_hole || other.beside_hole;
  if (count + other.count > static_cast<int>(choices.size())) {
    bridge();
    choices[count++] = hull_of(other);
    bridge();
    return;
  }
  std::copy_n(other.choices.begin(), other.count, choices.begin() + count);
  count += other.count;
}

void ChannelBound::bridge() {
  choices[0] = hull_of(*this);
  count = 1;
}

bool ChannelBound::judges(double value) const {
  return !undefined && (!beside_hole || std::isfinite(value));
}

double ChannelBound::distance(double value) const {
  double nearest = HUGE_VAL;
  if (std::isnan(value)) return nearest;
  for (int i = 0; i < count; ++i) {
    nearest = std::min(nearest, std::max({choices[i].low - value, value - choices[i].high, 0.0}));
  }
  return nearest;
}

Allowance allowance_for(const ChannelBound& bound, const Arithmetic& arithmetic, bool srgb,
                        int filtered_axes) {
  const BoundTerms& terms = bound.terms;
  const double size = terms.magnitude + std::abs(arithmetic.bias) * terms.gain;
  const double roundoff = arithmetic.double_precision ? 0x1p-53 : float_roundoff;
  double rounding = terms.rounding + bound.operations * roundoff * size;
  if (!arithmetic.double_precision) {
    rounding += smallest_normal_float * (bound.operations + terms.gain);  // Flushed subnormals.
    if (size > std::numeric_limits<float>::max() / 4) rounding = HUGE_VAL;
  }
  if (srgb) rounding += size * 0x1p-18;  // Decoding sRGB takes a float32 power.

  double coarser = terms.gain == 0 ? 0 : arithmetic.storage_error * terms.gain;
  if (srgb && arithmetic.hardware_decode)
    coarser += std::max(size * 0x1p-7, arithmetic.srgb_error * terms.gain);
  const double typical_size = terms.gain == 0 ? 0 : size / terms.gain;
  if (arithmetic.hardware_filter || arithmetic.hardware_levels) {
    const double misplaced = misplaced_weight(filtered_axes, arithmetic.weight_bits);
    coarser += terms.hardware + misplaced * terms.spread;
    coarser += result_step(arithmetic, typical_size, filtered_axes) * terms.gain;
    // NVIDIA's filter keeps 8 bits of each sRGB texel, counted from the largest texel or from a
    // code up to 7 above that, and rounds the blend to f16.
    if (srgb && arithmetic.hardware_decode)
      coarser += (1.1 * size + 0.01 * terms.gain) * 0x1p-7 + size * 0x1p-11;
    // The unit may blend in a stored 0 as its border, which the kernel then makes up for.
    coarser += misplaced * std::abs(arithmetic.bias) * terms.border;
  } else if (arithmetic.stored == Scalar::snorm8 || traits(arithmetic.stored).is_packed()) {
    // A gather widens texels too, and 16 bits don't hold these exactly.
    coarser += result_step(arithmetic, typical_size, filtered_axes) * terms.gain;
  }
  return {rounding, rounding + coarser};
}

}  // namespace textune
