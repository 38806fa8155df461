#include <array>
#include <cstring>
#include <functional>

#include "data/texels.hpp"

namespace textune {
namespace {

std::uint64_t split_mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Uniform from 1 to `highest`, from the high half of `bits`.
std::uint32_t random_code(std::uint64_t bits, std::uint64_t highest) {
  return static_cast<std::uint32_t>((bits >> 32) * highest >> 32) + 1;
}

template <class T>
void fill_random(Bytes& bytes, std::uint64_t seed, const auto& from_bits) {
  std::uint64_t state = split_mix(seed);
  for (std::byte *at = bytes.data(), *end = at + bytes.size(); at != end; at += sizeof(T)) {
    const auto value = static_cast<T>(from_bits(split_mix(state += 0x9e3779b97f4a7c15)));
    std::memcpy(at, &value, sizeof value);
  }
}

void fill_random_floats(Bytes& bytes, int float_bytes, std::uint64_t seed) {
  if (float_bytes == 8) {
    return fill_random<double>(bytes, seed, [](std::uint64_t bits) {
      return static_cast<double>((bits >> 11) + 1) * 0x1p-53;
    });
  }
  if (float_bytes == 4) {
    return fill_random<float>(bytes, seed, [](std::uint64_t bits) {
      return static_cast<float>(random_code(bits, 1 << 24)) * 0x1p-24F;
    });
  }
  std::array<std::uint16_t, 2048> halves{};
  for (std::size_t i = 0; i < halves.size(); ++i) {
    halves[i] = double_to_half(static_cast<double>(i + 1) / halves.size());
  }
  fill_random<std::uint16_t>(bytes, seed,
                             [&](std::uint64_t bits) { return halves[bits % halves.size()]; });
}

/// Each channel lies in (0, 1), and the exponents differ.
std::uint32_t random_packed_floats(Encoding encoding, std::uint64_t bits) {
  std::uint32_t word = 0;
  for (int c = 0; c < 3; ++c) {
    const auto own = static_cast<std::uint32_t>(bits >> (16 * c));
    const int fraction_bits = c == 2 ? 5 : 6;
    word |= encoding == Encoding::shared_exponent
                ? random_code(bits << (16 * c), 511) << (9 * c)
                : ((11U << fraction_bits) + own % (4U << fraction_bits)) << (11 * c);
  }
  return encoding == Encoding::shared_exponent
             ? word | static_cast<std::uint32_t>(14 + bits % 2) << 27
             : word;
}

}  // namespace

Bytes random_texels(Format format, std::int64_t count, std::uint64_t seed) {
  Bytes bytes(static_cast<std::size_t>(count * block_bytes(format)));
  const ScalarTraits& type = traits(format.scalar);
  const auto highest = static_cast<std::uint64_t>(type.bytes == 4 ? 0x1p24 : type.max_code());
  const std::uint32_t sign_bit = type.kind == ChannelKind::signed_integer ? 1 : 0;
  const auto integer = [=](std::uint64_t bits) {
    const std::uint32_t negate = -(static_cast<std::uint32_t>(bits) & sign_bit);
    return (random_code(bits, highest) ^ negate) - negate;
  };
  if (type.is_compressed()) {
    fill_random<std::uint64_t>(bytes, seed, std::identity());
    make_blocks_valid(format, bytes);
  } else if (type.is_encoded()) {
    fill_random<std::uint32_t>(
        bytes, seed, [&](std::uint64_t bits) { return random_packed_floats(type.encoding, bits); });
  } else if (const ScalarTraits& packed = traits(format.scalar); packed.is_packed()) {
    fill_random<std::uint32_t>(bytes, seed, [&](std::uint64_t bits) {
      std::uint32_t word = 0;
      for (int c = format.channels; c-- > 0;) {
        word = word << packed.bits[c] |
               random_code(bits << (16 * c), static_cast<std::uint32_t>(packed.max_code(c)));
      }
      return word;
    });
  } else if (type.kind == ChannelKind::floating) {
    fill_random_floats(bytes, type.bytes, seed);
  } else if (type.bytes == 1) {
    fill_random<std::uint8_t>(bytes, seed, integer);
  } else if (type.bytes == 2) {
    fill_random<std::uint16_t>(bytes, seed, integer);
  } else {
    fill_random<std::uint32_t>(bytes, seed, integer);
  }
  return bytes;
}

}  // namespace textune
