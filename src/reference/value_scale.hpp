#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "model/problem_data.hpp"

namespace textune {

/// Measures how large a set of numbers is. It ignores NaN and infinities.
class ValueScale {
 public:
  void add(double value);

  /// The size of the ordinary values, which huge ones don't raise however many they are. For values
  /// spread evenly from 0 to M it is about M, since the smallest of those are small only by chance.
  /// It is 0 if all values are 0.
  [[nodiscard]] double typical() const;
  [[nodiscard]] double largest() const { return any() ? std::fmax(-lowest_, highest_) : 0; }
  [[nodiscard]] double lowest() const { return any() ? lowest_ : 0; }
  [[nodiscard]] double highest() const { return any() ? highest_ : 0; }

 private:
  [[nodiscard]] bool any() const { return lowest_ <= highest_; }

  /// How many values have each binary exponent, from that of the smallest double on.
  std::vector<std::int64_t> by_exponent_ = std::vector<std::int64_t>(2100);
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
};

/// The scale of every channel of every texel of level 0.
ValueScale scale_of(const HostImage& image);

}  // namespace textune
