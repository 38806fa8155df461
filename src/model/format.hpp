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
  u8, i8, u16, i16, u32, i32, unorm8, snorm8, unorm16, snorm16, srgb8, f16, f32, f64, rgb10a2,
  rg11b10f, rgb9e5, bc1, bc1_srgb, bc2, bc2_srgb, bc3, bc3_srgb, bc4, bc4_signed, bc5, bc5_signed,
  bc6h, bc6h_signed, bc7, bc7_srgb
};
// clang-format on

enum class ChannelKind { unsigned_integer, signed_integer, floating };

/// How a block's bits become values. All but the first have a decoder in kernels/formats.
TEXTUNE_NAMED_ENUM(Encoding, channel_codes, small_floats, shared_exponent, bc1, bc2, bc3, bc4, bc5,
                   bc6h, bc7);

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
  Encoding encoding = Encoding::channel_codes;
  Scalar decoded{};  ///< A decoded copy of an encoded format has channels of this type.
  /// Each value in a palette of BC1 to BC5 is a whole number of such parts of a code.
  int palette_steps = 1;

  [[nodiscard]] constexpr bool is_encoded() const { return encoding != Encoding::channel_codes; }
  [[nodiscard]] constexpr bool is_compressed() const { return encoding >= Encoding::bc1; }
  /// The width and the height of a block, in texels.
  [[nodiscard]] constexpr int block_side() const { return is_compressed() ? 4 : 1; }
  [[nodiscard]] constexpr bool is_packed() const { return bits[1] != 0 || is_compressed(); }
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
  using enum Encoding;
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
      {"rg11b10f", floating, false, 4, {11, 11, 10}, small_floats, Scalar::f16},
      {"rgb9e5", floating, false, 4, {9, 9, 9}, shared_exponent, Scalar::f16},
      {"bc1", unsigned_integer, true, 8, {8, 8, 8, 8}, bc1, Scalar::unorm8, 6},
      {"bc1_srgb", unsigned_integer, true, 8, {8, 8, 8, 8}, bc1, Scalar::srgb8, 6},
      {"bc2", unsigned_integer, true, 16, {8, 8, 8, 8}, bc2, Scalar::unorm8, 6},
      {"bc2_srgb", unsigned_integer, true, 16, {8, 8, 8, 8}, bc2, Scalar::srgb8, 6},
      {"bc3", unsigned_integer, true, 16, {8, 8, 8, 8}, bc3, Scalar::unorm8, 210},
      {"bc3_srgb", unsigned_integer, true, 16, {8, 8, 8, 8}, bc3, Scalar::srgb8, 210},
      {"bc4", unsigned_integer, true, 8, {8}, bc4, Scalar::unorm16, 35},
      {"bc4_signed", signed_integer, true, 8, {8}, bc4, Scalar::snorm16, 35},
      {"bc5", unsigned_integer, true, 16, {8, 8}, bc5, Scalar::unorm16, 35},
      {"bc5_signed", signed_integer, true, 16, {8, 8}, bc5, Scalar::snorm16, 35},
      {"bc6h", floating, false, 16, {16, 16, 16}, bc6h, Scalar::f16},
      {"bc6h_signed", floating, false, 16, {16, 16, 16}, bc6h, Scalar::f16},
      {"bc7", unsigned_integer, true, 16, {8, 8, 8, 8}, bc7, Scalar::unorm8},
      {"bc7_srgb", unsigned_integer, true, 16, {8, 8, 8, 8}, bc7, Scalar::srgb8},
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

/// The type that an encoded format decodes to. Any other type is itself.
constexpr Scalar decoded_scalar(Scalar scalar) {
  return traits(scalar).is_encoded() ? traits(scalar).decoded : scalar;
}
constexpr bool is_srgb(Scalar scalar) { return decoded_scalar(scalar) == Scalar::srgb8; }
/// Whether channels may be below zero.
constexpr bool has_sign(Scalar scalar) {
  const ScalarTraits& type = traits(scalar);
  return type.kind == ChannelKind::floating ? !type.is_encoded() || scalar == Scalar::bc6h_signed
                                            : type.kind == ChannelKind::signed_integer;
}
/// The same encoding with or without sRGB, if there is such a format. Otherwise it is `scalar`.
Scalar with_srgb(Scalar scalar, bool srgb);

constexpr int max_channels = 16;

struct Format {
  Scalar scalar = Scalar::f32;
  int channels = 1;
  bool operator==(const Format&) const = default;
};

/// The format of a decoded copy, in which three channels become four.
constexpr Format decoded_format(Format format) {
  return {decoded_scalar(format.scalar), format.channels == 3 ? 4 : format.channels};
}

/// A sampled value. Channels past the format's count are 0.
using Texel = std::array<double, max_channels>;

/// The format with every channel that a packed scalar has, or else with `channels` of them.
Format format_of(Scalar scalar, int channels);
/// How many numbers of the scalar's size a block has in memory. It is 1 where channels are packed.
int stored_words(Format format);
int block_bytes(Format format);
/// How many blocks hold a box of texels, along each axis.
std::array<std::int64_t, 3> box_of_blocks(Format format, const std::array<std::int64_t, 3>& box);
/// The size of a box of texels whose blocks lie end to end.
std::int64_t dense_bytes(Format format, const std::array<std::int64_t, 3>& box);
/// Every format that some texture could hold, apart from the compressed ones.
std::vector<Format> texture_formats();

std::string to_string(Format format);                       ///< "unorm8x4", "f32", "rgb10a2"
std::optional<Format> parse_format(std::string_view name);  ///< Exactly what `to_string` prints.

/// sRGB applies to colour, never to alpha: the second of two channels or the fourth of four.
bool is_srgb_channel(Format format, int channel);
double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

double half_to_double(std::uint16_t bits);
std::uint16_t double_to_half(double value);  ///< Rounds to nearest, ties to even.

/// `within` is the texel's place in a compressed block, counted row by row.
Texel decode(Format format, const std::byte* block, int within = 0);
/// Integer codes round to nearest, ties to even, and saturate. NaN becomes code 0. The format must
/// not be compressed.
void encode(Format format, const Texel& value, std::byte* texel);

}  // namespace textune
