#include "reference/value_scale.hpp"

#include <algorithm>
#include <numeric>

namespace textune {
namespace {

constexpr int least_double_exponent = -1074;
/// Values that lie this many powers of two above all the smaller ones are a population of their
/// own. Evenly spread values leave such a gap once in some thousands of sets.
constexpr int exponents_between_populations = 12;

}  // namespace

void ValueScale::add(double value) {
  if (!std::isfinite(value)) return;
  lowest_ = std::min(lowest_, value);
  highest_ = std::max(highest_, value);
  if (value != 0) ++by_exponent_[std::ilogb(value) - least_double_exponent];
}

double ValueScale::typical() const {
  const double all = std::accumulate(by_exponent_.begin(), by_exponent_.end(), 0.0);
  double scale = largest();
  double counted = 0;
  int last = 0;
  const auto bound_of = [](int index) { return std::ldexp(2.0, index + least_double_exponent); };
  for (int index = 0; index < std::ssize(by_exponent_); ++index) {
    if (by_exponent_[index] == 0) continue;
    if (counted > 0 && index - last > exponents_between_populations)
      return std::min(scale, bound_of(last));
    counted += static_cast<double>(by_exponent_[index]);
    last = index;
    // Values that are spread evenly up to M have the share b / M below any bound b.
    scale = std::min(scale, bound_of(index) * all / counted);
  }
  return scale;
}

ValueScale scale_of(const HostImage& image) {
  const Format format = image.image.format;
  const std::int64_t texels = volume(level_box(image.image));
  ValueScale scale;
  for (std::int64_t n = 0; n < texels; ++n) {
    const Texel value = image.texel(0, n);
    for (int c = 0; c < format.channels; ++c) scale.add(value[c]);
  }
  return scale;
}

}  // namespace textune
