#include "reference/nvidia_formats.hpp"

#include <algorithm>
#include <cmath>

#include "reference/float32.hpp"

namespace textune {
namespace {

double without_subnormals(double value) {
  return std::abs(value) < smallest_normal_float ? std::copysign(0.0, value) : value;
}

/// Rounds to `bits` significant bits, but no finer than 2 to the power `least_exponent`. A tie goes
/// away from zero.
double rounded_to_bits(double value, int bits, int least_exponent) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int step = std::max(std::ilogb(value) + 1 - bits, least_exponent);
  return std::ldexp(std::round(std::ldexp(value, -step)), step);
}

double half_result(double sum) {
  return half_to_double(double_to_half(rounded_to_bits(sum, 11, -24)));
}

/// Cuts off what lies more than `bits` below the leading bit of `largest`.
double aligned_to(double largest, int bits, double value) {
  if (largest == 0 || !std::isfinite(largest)) return value;
  const int step = std::ilogb(largest) - bits;
  return std::ldexp(std::trunc(std::ldexp(value, -step)), step);
}

int srgb_code(double linear) { return static_cast<int>(std::lround(255 * linear_to_srgb(linear))); }

double srgb_table(int code) {
  constexpr int last_straight_code = 10;
  if (code <= last_straight_code) return code * 20 / 65536.0;
  return rounded_to_bits(srgb_to_linear(code / 255.0), 8, -16);
}

/// The 16-bit form of a blend of signed 8-bit codes, whose weights add up to 256.
double snorm8_result(double sum) {
  const auto total = static_cast<int>(std::lround(256 * sum));
  return std::max(total + ((257 * (total >> 4) + 1024) >> 11), -32767) / 32767.0;
}

double truncated_to_half(double value) {
  const std::uint16_t nearest = double_to_half(value);
  const bool overshot = std::abs(half_to_double(nearest)) > std::abs(value);
  return half_to_double(overshot ? nearest - 1 : nearest);
}

}  // namespace

NvidiaFormat::NvidiaFormat(Format format)
    : format_{decoded_scalar(format.scalar), format.channels}, type_(traits(format_.scalar)) {
  const bool is_signed = type_.kind == ChannelKind::signed_integer;
  if (type_.normalized) {
    if (is_signed) codes_ = 32767;
  } else if (type_.kind != ChannelKind::floating) {
    // Integers are filtered as unorm, the signed ones biased, and scaled back.
    lowest_ = is_signed ? -type_.max_code() - 1 : 0;
    span_ = type_.max_code() - lowest_;
  }
}

bool NvidiaFormat::filterable() const {
  using enum Scalar;
  return format_.scalar != u32 && format_.scalar != i32 && format_.scalar != f64;
}

double NvidiaFormat::border(double colour, int channel) const {
  if (!filterable()) return colour;
  if (format_.scalar == Scalar::f32) return to_float32(colour);
  if (format_.scalar == Scalar::f16) return truncated_to_half(colour);
  if (!type_.normalized) return std::trunc(std::clamp(colour, lowest_, lowest_ + span_));
  const double inside =
      std::clamp(colour, type_.kind == ChannelKind::signed_integer ? -1. : 0., 1.);
  if (std::isnan(inside)) return 0;
  if (is_srgb_channel(format_, channel)) return srgb_to_linear(srgb_code(inside) / 255.0);
  const double max_code = type_.max_code(channel);
  // It keeps four bits more than a code has, and then rounds with ties toward zero.
  const double steps = 16 * (max_code + 1);
  const double kept = std::trunc(std::abs(to_float32(inside)) * steps);
  return std::copysign(std::ceil(kept * max_code / steps - 0.5), inside) / max_code + 0.0;
}

double NvidiaFormat::unfiltered(double value, int channel) const {
  if (!filterable()) return value;
  return to_float32(is_srgb_channel(format_, channel) ? srgb_table(srgb_code(value)) : value);
}

double NvidiaFormat::gathered(double value, int channel) const {
  if (format_.scalar != Scalar::snorm8) return unfiltered(value, channel);
  return narrow(widen(value, channel, 0), channel);
}

double NvidiaFormat::widen(double value, int channel, double largest) const {
  if (format_.scalar == Scalar::f16) return aligned_to(largest, 14, value);
  if (type_.kind == ChannelKind::floating)
    return aligned_to(largest, 27, without_subnormals(value));
  // The table's entries share an exponent in blocks of eight.
  if (is_srgb_channel(format_, channel))
    return aligned_to(srgb_table(srgb_code(largest) | 7), 7, srgb_table(srgb_code(value)));
  if (format_.scalar == Scalar::snorm8) return std::round(127 * value);
  if (type_.bits_of(channel) == 10) {
    const auto code = static_cast<int>(std::lround(1023 * value));
    return (code << 6) | (code >> 4);
  }
  return std::round((value - lowest_) * (codes_ / span_));
}

double NvidiaFormat::narrow(double sum, int channel) const {
  if (format_.scalar == Scalar::f16 || is_srgb_channel(format_, channel)) return half_result(sum);
  if (format_.scalar == Scalar::f32)
    return without_subnormals(to_float32(rounded_to_bits(sum, 24, -149)));
  if (format_.scalar == Scalar::snorm8) return to_float32(snorm8_result(sum));
  return to_float32(to_float32(std::floor(sum + 0.5) / codes_) * span_ + lowest_);
}

}  // namespace textune
