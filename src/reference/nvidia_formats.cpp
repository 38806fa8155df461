#include "reference/nvidia_formats.hpp"

#include <algorithm>
#include <cmath>

#include "reference/float32.hpp"

namespace textune {
namespace {

double without_subnormals(double value) {
  return std::abs(value) < smallest_normal_float ? std::copysign(0.0, value) : value;
}

double from_srgb_table(double linear) {
  constexpr int significant_bits = 8;
  int exponent = 0;
  const double fraction = std::frexp(linear, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, significant_bits)),
                    exponent - significant_bits);
}

double truncated_to_half(double value) {
  const std::uint16_t nearest = double_to_half(value);
  const bool overshot = std::abs(half_to_double(nearest)) > std::abs(value);
  return half_to_double(overshot ? nearest - 1 : nearest);
}

}  // namespace

NvidiaFormat::NvidiaFormat(Format format) : format_(format), type_(traits(format.scalar)) {
  const bool is_signed = type_.kind == ChannelKind::signed_integer;
  if (type_.normalized) {
    if (is_signed) codes_ = 32767;
  } else if (type_.kind != ChannelKind::floating) {
    // Integers are filtered as unorm, the signed ones biased, and scaled back.
    lowest_ = is_signed ? -type_.max_code - 1 : 0;
    span_ = type_.max_code - lowest_;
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
  if (is_srgb_channel(format_, channel)) return inside;
  const bool two_bits = format_.scalar == Scalar::rgb10a2 && channel == 3;
  const double max_code = two_bits ? 3 : type_.max_code;
  return std::trunc(to_float32(to_float32(inside) * max_code)) / max_code;
}

double NvidiaFormat::unfiltered(double value, int channel) const {
  if (!filterable()) return value;
  return to_float32(is_srgb_channel(format_, channel) ? from_srgb_table(value) : value);
}

double NvidiaFormat::widen(double value, int channel) const {
  if (type_.kind == ChannelKind::floating) return without_subnormals(value);
  if (is_srgb_channel(format_, channel)) return from_srgb_table(value);
  return std::round((value - lowest_) * (codes_ / span_));
}

double NvidiaFormat::narrow(double sum, int channel) const {
  if (format_.scalar == Scalar::f16) return half_to_double(double_to_half(sum));
  if (format_.scalar == Scalar::f32 || is_srgb_channel(format_, channel)) {
    return without_subnormals(to_float32(sum));
  }
  return to_float32(to_float32(std::floor(sum + 0.5) / codes_) * span_ + lowest_);
}

}  // namespace textune
