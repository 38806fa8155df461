#include "reference/buffer_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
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
  const Format stored = as_integer_format(format);
  if (stored.scalar == Scalar::f32) {  // Most outputs are floats, which need no decoding.
    std::vector<double> numbers(bytes.size() / sizeof(float));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      float value = 0;
      std::memcpy(&value, &bytes[i * sizeof value], sizeof value);
      numbers[i] = value;
    }
    return numbers;
  }
  const auto step = static_cast<std::size_t>(block_bytes(stored));
  std::vector<double> numbers;
  numbers.reserve(bytes.size() / step * stored.channels);
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    const Texel value = decode(stored, &bytes[at]);
    numbers.insert(numbers.end(), value.begin(), value.begin() + stored.channels);
  }
  return numbers;
}

std::optional<std::string> too_many_outliers(std::span<const double> expected,
                                             std::span<const double> actual,
                                             const ValueLimit& limit, double outliers) {
  std::size_t found = 0;
  std::size_t worst = 0;
  double worst_distance = -1;
  double worst_limit = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double distance = distance_between(expected[i], actual[i]);
    if (distance == 0) continue;
    const double most = limit(i, distance);
    if (std::isfinite(distance) && distance <= most) continue;
    ++found;
    if (distance <= worst_distance) continue;
    worst = i;
    worst_distance = distance;
    worst_limit = most;
  }
  const double allowed = std::floor(outliers * static_cast<double>(expected.size()));
  if (static_cast<double>(found) <= allowed) return {};
  return fmt::format(
      "{} of {} values are too far off, where {:.0f} may be; the worst is value {}, {:.10g} where "
      "{:.10g} was expected{}",
      found, expected.size(), allowed, worst, actual[worst], expected[worst],
      std::isfinite(worst_distance) ? fmt::format(" within {:.3g}", worst_limit) : "");
}

std::optional<std::string> compare_buffers(std::span<const double> expected,
                                           std::span<const double> actual,
                                           const Tolerance& tolerance) {
  const auto limit = [&](std::size_t i, double distance) {
    if (!tolerance.absolute && !tolerance.relative) return distance;
    return tolerance.absolute.value_or(0) + tolerance.relative.value_or(0) * std::abs(expected[i]);
  };
  if (auto found = too_many_outliers(expected, actual, limit, tolerance.outliers)) return found;
  if (!tolerance.rms) return {};
  // Values that can't be judged must not thin out the mean.
  double squares = 0;
  double count = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double difference = actual[i] - expected[i];
    if (!std::isfinite(difference)) continue;
    squares += difference * difference;
    ++count;
  }
  const double rms = std::sqrt(squares / std::max(count, 1.0));
  if (rms <= *tolerance.rms) return {};
  return fmt::format("the RMS difference is {:.3g}, over the limit of {:.3g}", rms, *tolerance.rms);
}

}  // namespace textune
