#include "model/encodings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace textune {
namespace {
namespace decoders {

// These are the names that a back end's prelude gives the kernels.
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using std::max;
using std::min;
float bits_to_float(u32 bits) { return std::bit_cast<float>(bits); }
u32 float_to_bits(float x) { return std::bit_cast<u32>(x); }
float half_to_float(u16 bits) { return static_cast<float>(half_to_double(bits)); }
#define FUNCTION inline
#define TABLE constexpr
#define UNROLL

#include "kernels/formats/block.h"
// The decoders need the file above.
#include "kernels/formats/bc1_to_5.h"
#include "kernels/formats/bc6h.h"
#include "kernels/formats/bc7.h"
#include "kernels/formats/packed_floats.h"

#undef FOUR_BYTES
#undef FUNCTION
#undef TABLE
#undef UNROLL

BlockTexel texel_of(Scalar scalar, const BlockWords& words, int i) {
  const bool is_signed = has_sign(scalar);
  const u32 word = words.word[0];
  switch (traits(scalar).encoding) {
    case Encoding::small_floats:
      return {{small_float_at(word, 0), small_float_at(word, 1), small_float_at(word, 2)}};
    case Encoding::shared_exponent:
      return {
          {shared_exponent_at(word, 0), shared_exponent_at(word, 1), shared_exponent_at(word, 2)}};
    case Encoding::bc1:
      return bc1_texel(open_bc1(words), i);
    case Encoding::bc2:
      return bc2_texel(open_bc2(words), i);
    case Encoding::bc3:
      return bc3_texel(open_bc3(words), i);
    case Encoding::bc6h:
      return bc6h_texel(open_bc6h(words, is_signed), i, is_signed);
    case Encoding::bc7:
      return bc7_texel(open_bc7(words), i);
    default:
      return bc5_texel(open_bc5(words, is_signed), i, is_signed);
  }
}

}  // namespace decoders
}  // namespace

Texel decode_encoded(Format format, const std::byte* block, int within) {
  const ScalarTraits& type = traits(format.scalar);
  decoders::BlockWords words{};
  std::memcpy(&words, block, type.bytes);
  const decoders::BlockTexel decoded = decoders::texel_of(format.scalar, words, within);
  Texel value{};
  for (int c = 0; c < format.channels; ++c) {
    const double code = static_cast<double>(decoded.c[c]) / type.palette_steps;
    value[c] = is_srgb_channel(format, c) ? srgb_to_linear(std::round(code) / 255)
               : type.normalized          ? code / type.max_code()
                                          : code;
  }
  return value;
}

std::uint32_t packed_floats(Encoding encoding, const Texel& value) {
  const auto at = [&](int c) { return static_cast<float>(value[c]); };
  if (encoding == Encoding::shared_exponent)
    return decoders::shared_exponent_bits(at(0), at(1), at(2));
  return decoders::small_float_bits(at(0), 0) | decoders::small_float_bits(at(1), 1) |
         decoders::small_float_bits(at(2), 2);
}

}  // namespace textune
