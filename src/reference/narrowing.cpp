#include "reference/narrowing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace textune {
namespace {

constexpr double no_bound = std::numeric_limits<double>::infinity();

template <class Visit>
void visit_values(const HostImage& image, const Visit& visit) {
  const Format format = image.image.format;
  const std::size_t step = block_bytes(format);
  for (const Bytes& level : image.levels) {
    for (std::size_t at = 0; at < level.size(); at += step) {
      const Texel texel = decode(format, &level[at]);
      for (int c = 0; c < format.channels; ++c) visit(texel[c]);
    }
  }
}

NarrowedRange spanning_range(const HostImage& image) {
  double lowest = no_bound;
  double highest = -no_bound;
  visit_values(image, [&](double value) {
    if (!std::isfinite(value)) return;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  });
  if (lowest > highest) return {};
  const auto bias = static_cast<float>(lowest);
  const auto scale = static_cast<float>(highest - bias);
  return {.scale = std::isnormal(scale) && scale > 0 ? scale : 1, .bias = bias};
}

double as_stored(double value, Scalar stored, const NarrowedRange& range) {
  if (stored == Scalar::f32) return static_cast<float>(value);
  if (stored == Scalar::f16) return half_to_double(double_to_half(value));
  const double codes = traits(stored).max_code();
  const double share = std::fmin(std::fmax((value - range.bias) / range.scale, 0.0), 1.0);
  return std::rint(share * codes) / codes * range.scale + range.bias;
}

}  // namespace

NarrowedRange narrowed_range(const HostImage& image, Scalar stored) {
  NarrowedRange range = traits(stored).normalized ? spanning_range(image) : NarrowedRange{};
  visit_values(image, [&](double value) {
    const double kept = as_stored(value, stored, range);
    if (kept == value || (std::isnan(kept) && std::isnan(value))) return;
    const double change = std::abs(kept - value);
    range.error = std::isnan(change) ? no_bound : std::max(range.error, change);
  });
  return range;
}

}  // namespace textune
