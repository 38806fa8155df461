#include "model/format.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "model/encodings.hpp"

namespace textune {
namespace {

using enum ChannelKind;

template <class T>
T read_as(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void write_as(T value, std::byte* bytes) {
  std::memcpy(bytes, &value, sizeof value);
}

double read_code(const ScalarTraits& type, const std::byte* bytes) {
  if (type.kind == floating) {
    if (type.bytes == 2) return half_to_double(read_as<std::uint16_t>(bytes));
    return type.bytes == 4 ? read_as<float>(bytes) : read_as<double>(bytes);
  }
  if (type.kind == signed_integer) {
    if (type.bytes == 1) return read_as<std::int8_t>(bytes);
    return type.bytes == 2 ? read_as<std::int16_t>(bytes) : read_as<std::int32_t>(bytes);
  }
  if (type.bytes == 1) return read_as<std::uint8_t>(bytes);
  return type.bytes == 2 ? read_as<std::uint16_t>(bytes) : read_as<std::uint32_t>(bytes);
}

std::int64_t round_code(double code, double lowest, double highest) {
  if (std::isnan(code)) return 0;
  return static_cast<std::int64_t>(std::nearbyint(std::clamp(code, lowest, highest)));
}

void write_code(const ScalarTraits& type, double code, std::byte* bytes) {
  if (type.kind == floating) {
    if (type.bytes == 2) write_as(double_to_half(code), bytes);
    if (type.bytes == 4) write_as(static_cast<float>(code), bytes);
    if (type.bytes == 8) write_as(code, bytes);
    return;
  }
  const double most_negative = type.normalized ? -type.max_code() : -type.max_code() - 1;
  const auto whole =
      round_code(code, type.kind == signed_integer ? most_negative : 0, type.max_code());
  std::memcpy(bytes, &whole, type.bytes);  // Little-endian, as every supported host is.
}

/// The number of bits below a channel of a packed format.
int packed_shift(const ScalarTraits& type, int channel) {
  return std::accumulate(type.bits.begin(), type.bits.begin() + channel, 0);
}

}  // namespace

Format format_of(Scalar scalar, int channels) {
  const ScalarTraits& type = traits(scalar);
  return {scalar,
          type.is_packed() ? 4 - static_cast<int>(std::ranges::count(type.bits, 0)) : channels};
}

int stored_words(Format format) { return traits(format.scalar).is_packed() ? 1 : format.channels; }

int block_bytes(Format format) { return traits(format.scalar).bytes * stored_words(format); }

std::array<std::int64_t, 3> box_of_blocks(Format format, const std::array<std::int64_t, 3>& box) {
  const int side = traits(format.scalar).block_side();
  return {(box[0] + side - 1) / side, (box[1] + side - 1) / side, box[2]};
}

std::int64_t dense_bytes(Format format, const std::array<std::int64_t, 3>& box) {
  const auto [columns, rows, slices] = box_of_blocks(format, box);
  return columns * rows * slices * block_bytes(format);
}

std::vector<Format> texture_formats() {
  std::vector<Format> formats;
  for (const Scalar scalar : all_of<Scalar>()) {
    if (scalar == Scalar::f64 || traits(scalar).is_compressed()) continue;
    for (const int channels : {1, 2, 4}) {
      if (channels == 1 || !traits(scalar).is_packed())
        formats.push_back(format_of(scalar, channels));
    }
  }
  return formats;
}

Scalar with_srgb(Scalar scalar, bool srgb) {
  const Scalar wanted = srgb ? Scalar::srgb8 : Scalar::unorm8;
  if (!is_srgb(scalar) && decoded_scalar(scalar) != Scalar::unorm8) return scalar;
  for (const Scalar other : all_of<Scalar>()) {
    if (traits(other).encoding == traits(scalar).encoding && decoded_scalar(other) == wanted)
      return other;
  }
  return scalar;
}

std::string to_string(Format format) {
  std::string name(name_of(format.scalar));
  if (stored_words(format) == 1) return name;
  return name + "x" + std::to_string(format.channels);
}

std::optional<Format> parse_format(std::string_view name) {
  const auto cross = name.find('x');
  const auto scalar = from_name<Scalar>(name.substr(0, cross));
  if (!scalar) return std::nullopt;
  if (cross == std::string_view::npos) return format_of(*scalar, 1);
  int channels = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data() + cross + 1, end, channels).ptr != end) return std::nullopt;
  if (traits(*scalar).is_packed() || channels < 1 || channels > max_channels) return std::nullopt;
  return Format{*scalar, channels};
}

bool is_srgb_channel(Format format, int channel) {
  return is_srgb(format.scalar) && channel < (format.channels == 2 ? 1 : 3);
}

double srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

double half_to_double(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double magnitude =
      std::ldexp(exponent == 0 ? fraction : fraction + 1024, std::max(exponent, 1) - 25);
  if (exponent == 31) {
    magnitude = fraction == 0 ? std::numeric_limits<double>::infinity()
                              : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::uint16_t double_to_half(double value) {
  if (std::isnan(value)) return 0x7fff;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::abs(value);
  if (magnitude >= 65520) return static_cast<std::uint16_t>(sign | 0x7c00);
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  // A fraction that rounds up to 2048 carries into the exponent by itself.
  const auto steps = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return static_cast<std::uint16_t>(sign | (((exponent + 14) << 10) + steps));
}

Texel decode(Format format, const std::byte* block, int within) {
  const ScalarTraits& type = traits(format.scalar);
  if (type.is_encoded()) return decode_encoded(format, block, within);
  Texel value{};
  for (int c = 0; c < format.channels; ++c) {
    value[c] =
        type.is_packed()
            ? (read_as<std::uint32_t>(block) >> packed_shift(type, c)) & ((1U << type.bits[c]) - 1)
            : read_code(type, block + static_cast<std::ptrdiff_t>(c) * type.bytes);
    if (type.normalized) value[c] = std::max(value[c] / type.max_code(c), -1.0);
    if (is_srgb_channel(format, c)) value[c] = srgb_to_linear(value[c]);
  }
  return value;
}

void encode(Format format, const Texel& value, std::byte* texel) {
  const ScalarTraits& type = traits(format.scalar);
  if (type.is_encoded()) return write_as(packed_floats(type.encoding, value), texel);
  if (type.is_packed()) {
    std::int64_t word = 0;
    for (int c = 0; c < format.channels; ++c)
      word |= round_code(value[c] * type.max_code(c), 0, type.max_code(c)) << packed_shift(type, c);
    write_as(static_cast<std::uint32_t>(word), texel);
    return;
  }
  for (int c = 0; c < format.channels; ++c) {
    const double stored = is_srgb_channel(format, c) ? linear_to_srgb(value[c]) : value[c];
    write_code(type, type.normalized ? stored * type.max_code() : stored,
               texel + static_cast<std::ptrdiff_t>(c) * type.bytes);
  }
}

}  // namespace textune
