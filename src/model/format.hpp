#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/names.hpp"

namespace textune {

/// The type of one channel, and how it is read. `rgb10a2` packs four unorm channels in 32 bits.
enum class Scalar {
  u8,
  i8,
  u16,
  i16,
  u32,
  i32,
  unorm8,
  snorm8,
  unorm16,
  snorm16,
  srgb8,
  f16,
  f32,
  f64,
  rgb10a2
};
constexpr auto names_of(Scalar) {
  return std::to_array<std::string_view>({"u8", "i8", "u16", "i16", "u32", "i32", "unorm8",
                                          "snorm8", "unorm16", "snorm16", "srgb8", "f16", "f32",
                                          "f64", "rgb10a2"});
}

enum class ChannelKind { unsigned_integer, signed_integer, floating };

struct ScalarTraits {
  int bytes;
  ChannelKind kind;
  bool normalized;  ///< Read as code / max_code.
  double max_code;  ///< The largest stored integer; 0 for floats.
};
const ScalarTraits& traits(Scalar scalar);

constexpr int max_channels = 16;

struct Format {
  Scalar scalar = Scalar::f32;
  int channels = 1;
  bool operator==(const Format&) const = default;
};

/// A sampled value. Channels past the format's count are 0.
using Texel = std::array<double, max_channels>;

int texel_bytes(Format format);
std::string to_string(Format format);                       ///< "unorm8x4", "f32", "rgb10a2"
std::optional<Format> parse_format(std::string_view name);  ///< Exactly what `to_string` prints.

/// sRGB applies to colour, never to alpha: the second of two channels or the fourth of four.
bool is_srgb_channel(Format format, int channel);
double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

double half_to_double(std::uint16_t bits);
std::uint16_t double_to_half(double value);  ///< Rounds to nearest, ties to even.

Texel decode(Format format, const std::byte* texel);
/// Integer codes round to nearest, ties to even, and saturate. NaN becomes code 0.
void encode(Format format, const Texel& value, std::byte* texel);

}  // namespace textune
