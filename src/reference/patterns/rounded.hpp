#pragma once

namespace textune {

/// A float64 value, with bounds on what a kernel gets for the same expression in float32, with or
/// without fused multiply-adds. The bounds close up where float32 is exact.
struct Rounded {
  double value = 0;
  double low = 0;
  double high = 0;

  Rounded() = default;
  /// An operand that the kernel holds exactly.
  Rounded(float exact) : value(exact), low(exact), high(exact) {}  // NOLINT(*-explicit-*)
  Rounded(double ideal, double lowest, double highest) : value(ideal), low(lowest), high(highest) {}

  [[nodiscard]] double slack() const;
};

Rounded operator+(const Rounded& a, const Rounded& b);
Rounded operator-(const Rounded& a);
Rounded operator-(const Rounded& a, const Rounded& b);
Rounded operator*(const Rounded& a, const Rounded& b);
Rounded operator/(const Rounded& a, const Rounded& b);

Rounded square_root(const Rounded& a);
Rounded lesser(const Rounded& a, const Rounded& b);
Rounded greater(const Rounded& a, const Rounded& b);

}  // namespace textune
