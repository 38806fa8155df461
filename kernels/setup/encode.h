// Turns numbers into stored texels, for a kernel's output or for a converted copy of the source.

#if OUT_BITS == 64
typedef u64 OutCode;
#else
typedef u32 OutCode;
#endif

typedef struct {
  u32 word[OUT_WORDS];
} OutBits;

FUNCTION OutBits no_out_bits() {
  OutBits bits;
  UNROLL for (int i = 0; i < OUT_WORDS; ++i) bits.word[i] = 0;
  return bits;
}

FUNCTION OutBits with_code(OutBits bits, int c, OutCode code) {
#if OUT_BITS == 64
  bits.word[2 * c] = (u32)code;
  bits.word[2 * c + 1] = (u32)(code >> 32);
#elif OUT_BITS == 32
  bits.word[c] = code;
#else
  bits.word[c * OUT_BITS / 32] |= (code & ((1u << OUT_BITS) - 1)) << (c * OUT_BITS % 32);
#endif
  return bits;
}

// Integers round to even and saturate. NaN becomes 0.
FUNCTION OutCode encode_channel(Real v, int c) {
#if OUT_KIND == FLOATING && OUT_BITS == 64
  return double_to_bits((double)v);
#elif OUT_KIND == FLOATING && OUT_BITS == 32
  return float_to_bits((float)v);
#elif OUT_KIND == FLOATING
  return float_to_half((float)v);
#else
  const bool is_signed = OUT_KIND == SIGNED || OUT_KIND == SNORM;
  const i64 highest = OUT_BITS == 10 && c == 3 ? 3 : ((i64)1 << (OUT_BITS - is_signed)) - 1;
  if (is_signed && v != v) v = 0;  // Otherwise clamping does this.
#if OUT_KIND == SRGB
  if (c < COLOUR_CHANNELS)
    v = v <= 0.0031308f ? 12.92f * v : 1.055f * powf((float)v, 1.0f / 2.4f) - 0.055f;
#endif
#if OUT_KIND == SIGNED || OUT_KIND == UNSIGNED
  v = round_real(clamp_real(v, is_signed ? (Real)(-highest - 1) : 0, (Real)highest));
#else
  // A GPU clamps to 0 and 1 at no cost, within the instruction before.
  v = round_real(clamp_real(v, is_signed ? -1 : 0, 1) * (Real)highest);
#endif
#if OUT_BITS == 32
  return (u32)((i64)v > highest ? highest : (i64)v);  // As a float, `highest` rounds up.
#else
  return (u32)(int)v;
#endif
#endif
}

FUNCTION OutBits encode(Value v) {
  OutBits bits = no_out_bits();
#if OUT_ENCODING == SMALL_FLOATS
  UNROLL for (int c = 0; c < CHANNELS; ++c) bits.word[0] |= small_float_bits((float)v.c[c], c);
#elif OUT_ENCODING == SHARED_EXPONENT
  bits.word[0] = shared_exponent_bits((float)v.c[0], (float)v.c[1], (float)v.c[2]);
#else
  UNROLL for (int c = 0; c < CHANNELS; ++c) bits = with_code(bits, c, encode_channel(v.c[c], c));
#endif
  return bits;
}

FUNCTION OutUnit unit_of(OutBits bits, int k) {
#if OUT_UNIT_BYTES <= 4
  return (OutUnit)(bits.word[k * OUT_UNIT_BYTES / 4] >> (k * OUT_UNIT_BYTES % 4 * 8));
#elif OUT_UNIT_BYTES == 8
  const OutUnit unit = {bits.word[2 * k], bits.word[2 * k + 1]};
  return unit;
#else
  const OutUnit unit = {bits.word[4 * k], bits.word[4 * k + 1], bits.word[4 * k + 2],
                        bits.word[4 * k + 3]};
  return unit;
#endif
}

FUNCTION void store_bits(GLOBAL OutUnit* to, Index piece_stride, OutBits bits) {
  UNROLL for (int k = 0; k < OUT_PIECES * OUT_PIECE_UNITS; ++k) {
    UNIT_STORE(to + (k / OUT_PIECE_UNITS * piece_stride + k % OUT_PIECE_UNITS), unit_of(bits, k));
  }
}
