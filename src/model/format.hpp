#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/names.hpp"

namespace textune {

/// A format without its count of channels. Each has a row in `scalar_table`, in this order.
// clang-format off
enum class Scalar {
  u8, i8, u16, i16, u32, i32, unorm8, snorm8, unorm16, snorm16, srgb8, f16, f32, f64, rgb10a2
};
// clang-format on

enum class ChannelKind { unsigned_integer, signed_integer, floating };

/// Texels are stored in blocks, which have a whole number of bytes.
struct ScalarTraits {
  std::string_view name;
  ChannelKind kind;
  bool normalized;  ///< A code is read as a share of the largest code.
  /// The bytes that a block has for each channel, or for all of them where they are packed.
  int bytes;
  /// One entry stands for any number of like channels. Several are the channels of a packed format,
  /// from the lowest bits up.
  std::array<int, 4> bits;
  std::array<int, 2> block_extent{1, 1};  ///< The width and height of a block, in texels.

  [[nodiscard]] constexpr bool is_packed() const { return bits[1] != 0; }
  [[nodiscard]] constexpr int bits_of(int channel) const { return bits[is_packed() ? channel : 0]; }
  /// The largest integer that a channel stores; it is 0 for floats.
  [[nodiscard]] constexpr double max_code(int channel = 0) const {
    if (kind == ChannelKind::floating) return 0;
    const int value_bits = bits_of(channel) - (kind == ChannelKind::signed_integer ? 1 : 0);
    return static_cast<double>((std::int64_t{1} << value_bits) - 1);
  }
};

inline constexpr auto scalar_table = [] {
  using enum ChannelKind;
  return std::to_array<ScalarTraits>({
      {"u8", unsigned_integer, false, 1, {8}},
      {"i8", signed_integer, false, 1, {8}},
      {"u16", unsigned_integer, false, 2, {16}},
      {"i16", signed_integer, false, 2, {16}},
      {"u32", unsigned_integer, false, 4, {32}},
      {"i32", signed_integer, false, 4, {32}},
      {"unorm8", unsigned_integer, true, 1, {8}},
      {"snorm8", signed_integer, true, 1, {8}},
      {"unorm16", unsigned_integer, true, 2, {16}},
      {"snorm16", signed_integer, true, 2, {16}},
      {"srgb8", unsigned_integer, true, 1, {8}},
      {"f16", floating, false, 2, {16}},
      {"f32", floating, false, 4, {32}},
      {"f64", floating, false, 8, {64}},
      {"rgb10a2", unsigned_integer, true, 4, {10, 10, 10, 2}},
  });
}();

constexpr const ScalarTraits& traits(Scalar scalar) {
  return scalar_table[static_cast<std::size_t>(scalar)];
}
constexpr auto names_of(Scalar) {
  std::array<std::string_view, scalar_table.size()> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = scalar_table[i].name;
  return names;
}

constexpr int max_channels = 16;

struct Format {
  Scalar scalar = Scalar::f32;
  int channels = 1;
  bool operator==(const Format&) const = default;
};

/// A sampled value. Channels past the format's count are 0.
using Texel = std::array<double, max_channels>;

/// The format with every channel that a packed scalar has, or else with `channels` of them.
Format format_of(Scalar scalar, int channels);
/// How many numbers of the scalar's size a block has in memory. It is 1 where channels are packed.
int stored_words(Format format);
int block_bytes(Format format);
/// The size of a box of texels whose blocks lie end to end.
std::int64_t dense_bytes(Format format, const std::array<std::int64_t, 3>& box);
/// Every format of 1, 2 or 4 channels that some texture could hold.
std::vector<Format> texture_formats();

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
