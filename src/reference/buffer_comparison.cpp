#include "reference/buffer_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace textune {
namespace {

double distance_between(double expected, double actual) {
  if (expected == actual || (std::isnan(expected) && std::isnan(actual))) return 0;
  const double distance = std::abs(actual - expected);
  return std::isnan(distance) ? std::numeric_limits<double>::infinity() : distance;
}

}  // namespace

std::vector<double> buffer_numbers(Format format, std::span<const std::byte> bytes) {
  const Format stored = as_codes(format);
  const auto step = static_cast<std::size_t>(texel_bytes(stored));
  std::vector<double> numbers;
  numbers.reserve(bytes.size() / step * stored.channels);
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    const Texel value = decode(stored, &bytes[at]);
    numbers.insert(numbers.end(), value.begin(), value.begin() + stored.channels);
  }
  return numbers;
}

Tolerance effective_tolerance(const Tolerance& given, double share, Format format,
                              std::span<const double> expected) {
  if (given.absolute || given.relative || given.rms) return given;
  double largest = 0;
  for (const double value : expected) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  Tolerance tolerance{.absolute = share * largest, .outliers = given.outliers};
  if (traits(format.scalar).kind != ChannelKind::floating) *tolerance.absolute += 1;
  if (format.scalar == Scalar::f16) tolerance.relative = 0x1p-10;
  return tolerance;
}

std::optional<std::string> compare_buffers(std::span<const double> expected,
                                           std::span<const double> actual,
                                           const Tolerance& tolerance) {
  const bool limits_each = tolerance.absolute || tolerance.relative;
  std::size_t outliers = 0;
  std::size_t worst = 0;
  double worst_distance = -1;
  double squares = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double distance = distance_between(expected[i], actual[i]);
    if (distance == 0) continue;
    const double limit =
        tolerance.absolute.value_or(0) + tolerance.relative.value_or(0) * std::abs(expected[i]);
    if (std::isfinite(distance)) {
      squares += distance * distance;
      if (!limits_each || distance <= limit) continue;
    }
    ++outliers;
    if (distance > worst_distance) {
      worst_distance = distance;
      worst = i;
    }
  }
  const auto count = static_cast<double>(expected.size());
  if (static_cast<double>(outliers) > tolerance.outliers * count) {
    return fmt::format(
        "{} of {} values are off by more than {:.3g} + {:.3g} x |expected|, where {:.0f} may be; "
        "the worst is value {}, {:.9g} for {:.9g}",
        outliers, expected.size(), tolerance.absolute.value_or(0), tolerance.relative.value_or(0),
        std::floor(tolerance.outliers * count), worst, actual[worst], expected[worst]);
  }
  const double rms = std::sqrt(squares / count);
  if (!tolerance.rms || rms <= *tolerance.rms) return {};
  return fmt::format("the RMS difference is {:.3g}, over the limit of {:.3g}", rms, *tolerance.rms);
}

}  // namespace textune
