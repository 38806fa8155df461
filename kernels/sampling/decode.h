// Turns stored bits into numbers. A normalised integer is left as its code, such as 0 to 255, and
// `rescale` scales it after filtering.

#if IN_BITS == 64
typedef u64 Code;
#else
typedef u32 Code;
#endif

// One stored texel.
typedef struct {
  u32 word[IN_WORDS];
} Bits;

FUNCTION Bits no_bits() {
  Bits bits;
  UNROLL for (int i = 0; i < IN_WORDS; ++i) bits.word[i] = 0;
  return bits;
}

// Puts the texel's k-th load in its place among the bits.
FUNCTION Bits with_unit(Bits bits, int k, Unit unit) {
#if IN_UNIT_BYTES <= 4
  bits.word[k * IN_UNIT_BYTES / 4] |= (u32)unit << (k * IN_UNIT_BYTES % 4 * 8);
#elif IN_UNIT_BYTES == 8
  bits.word[2 * k] = unit.x;
  bits.word[2 * k + 1] = unit.y;
#else
  bits.word[4 * k] = unit.x;
  bits.word[4 * k + 1] = unit.y;
  bits.word[4 * k + 2] = unit.z;
  bits.word[4 * k + 3] = unit.w;
#endif
  return bits;
}

FUNCTION Code code_of(Bits bits, int c) {
#if IN_BITS == 64
  return (u64)bits.word[2 * c + 1] << 32 | bits.word[2 * c];
#elif IN_BITS == 32
  return bits.word[c];
#else
  return bits.word[c * IN_BITS / 32] >> (c * IN_BITS % 32) & ((1u << IN_BITS) - 1);
#endif
}

#if IN_KIND == SRGB
TABLE float srgb_to_linear[256] = SRGB_TABLE;
#endif

FUNCTION Real decode_channel(Code code, int c) {
#if IN_KIND == FLOATING && IN_BITS == 64
  return (Real)bits_to_double(code);
#elif IN_KIND == FLOATING && IN_BITS == 32
  return bits_to_float(code);
#elif IN_KIND == FLOATING
  return half_to_float((u16)code);
#elif IN_KIND == SRGB
  return c >= COLOUR_CHANNELS ? (int)code * (1.0f / 255.0f) : srgb_to_linear[code];
#elif IN_KIND == SIGNED
  return (Real)((int)(code << (32 - IN_BITS)) >> (32 - IN_BITS));
#elif IN_KIND == SNORM
  return (Real)max((int)(code << (32 - IN_BITS)) >> (32 - IN_BITS), 1 - (1 << (IN_BITS - 1)));
#elif IN_BITS == 10
  // The factor 341 stretches two bits of alpha to the range of ten bits.
  return (Real)(int)(c == 3 ? code * 341 : code);
#elif IN_BITS == 32
  return (Real)code;
#else
  return (Real)(int)code;
#endif
}

FUNCTION Real packed_float(u32 word, int c) {
#if IN_ENCODING == SMALL_FLOATS
  return small_float_at(word, c);
#else
  return shared_exponent_at(word, c);
#endif
}

// Picks one of four slices that are packed into the channels of one texel. It uses selects, since
// indexing an array would move the values out of registers.
FUNCTION Real pick_slice(Real a, Real b, Real c, Real d, int slice) {
  return slice & 2 ? (slice & 1 ? d : c) : (slice & 1 ? b : a);
}

FUNCTION Value decode(Bits bits, int slice) {
  Value v;
#if IN_SLICES == 4
  v.c[0] =
      pick_slice(decode_channel(code_of(bits, 0), 0), decode_channel(code_of(bits, 1), 0),
                 decode_channel(code_of(bits, 2), 0), decode_channel(code_of(bits, 3), 0), slice);
#elif IN_ENCODING != CHANNEL_CODES
  UNROLL for (int c = 0; c < CHANNELS; ++c) v.c[c] = packed_float(bits.word[0], c);
#elif IN_BITS == 8 && CHANNELS == 4 && (IN_KIND == UNORM || IN_KIND == UNSIGNED)
  const float4 codes = bytes_to_floats(bits.word[0]);
  v.c[0] = codes.x, v.c[1] = codes.y, v.c[2] = codes.z, v.c[3] = codes.w;
#else
  UNROLL for (int c = 0; c < CHANNELS; ++c) v.c[c] = decode_channel(code_of(bits, c), c);
#endif
  return v;
}
