#include "reference/patterns/rounded.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace textune {
namespace {

constexpr double half_ulp_share = 0x1p-24;

/// OpenCL allows a division 2.5 ulps and a square root 3.
constexpr double half_ulps_of_division = 6;

Rounded widened(double value, double low, double high, double half_ulps) {
  if (!std::isfinite(value)) return {value, value, value};
  const double error = half_ulps * half_ulp_share * std::max(std::abs(low), std::abs(high));
  return {value, low - error, high + error};
}

/// The result of an add or a multiply, which is correctly rounded.
Rounded rounded_once(double value, double low, double high) {
  const bool exact = low == high && std::abs(low) <= std::numeric_limits<float>::max() &&
                     static_cast<float>(low) == low;
  return widened(value, low, high, exact ? 0 : 1);
}

}  // namespace

double Rounded::slack() const {
  return std::isfinite(value) ? std::max(value - low, high - value) : 0;
}

Rounded operator+(const Rounded& a, const Rounded& b) {
  return rounded_once(a.value + b.value, a.low + b.low, a.high + b.high);
}

Rounded operator-(const Rounded& a) { return {-a.value, -a.high, -a.low}; }

Rounded operator-(const Rounded& a, const Rounded& b) { return a + -b; }

Rounded operator*(const Rounded& a, const Rounded& b) {
  const auto ends = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return rounded_once(a.value * b.value, ends.first, ends.second);
}

Rounded operator/(const Rounded& a, const Rounded& b) {
  constexpr double anything = std::numeric_limits<float>::max();
  if (b.low <= 0 && b.high >= 0) return widened(a.value / b.value, -anything, anything, 0);
  const auto ends = std::minmax({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
  return widened(a.value / b.value, ends.first, ends.second, half_ulps_of_division);
}

Rounded square_root(const Rounded& a) {
  return widened(std::sqrt(a.value), std::sqrt(std::max(a.low, 0.0)), std::sqrt(a.high),
                 half_ulps_of_division);
}

Rounded lesser(const Rounded& a, const Rounded& b) {
  return {std::min(a.value, b.value), std::min(a.low, b.low), std::min(a.high, b.high)};
}

Rounded greater(const Rounded& a, const Rounded& b) { return -lesser(-a, -b); }

}  // namespace textune
