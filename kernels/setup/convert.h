// Copies one level into another layout, packing or format.

#if NARROWS
FUNCTION Real given_value(Code code, int c) {
  return decode_channel(code, c) * ((Real)1 / TEXEL_RANGE);
}

// The value that a sampler will read back from a narrowed channel.
FUNCTION Real narrowed_value(SOURCE(image), OutCode code) {
#if OUT_KIND == FLOATING && OUT_BITS == 32
  return bits_to_float(code);
#elif OUT_KIND == FLOATING
  return half_to_float((u16)code);
#else
  return (Real)code * (descriptor.scale / (Real)((1 << OUT_BITS) - 1)) + descriptor.bias;
#endif
}

// Whether narrowing moved the value by no more than `room`. NaN and infinity must stay themselves.
FUNCTION bool is_kept(SOURCE(image), Code code, int c, OutCode narrowed, Real room) {
  const Real v = given_value(code, c), kept = narrowed_value(PASS(image), narrowed);
#if IN_BITS == 32 && IN_KIND != FLOATING
  // A 32-bit integer may have lost its low bits in the conversion to `v`.
  const Real lost = (Real)((i64)v - (IN_KIND == SIGNED ? (i64)(i32)code : (i64)code));
  room -= lost < 0 ? -lost : lost;
#else
  if (kept == v || (kept != kept && v != v)) return true;
#endif
  return kept - v <= room && v - kept <= room;
}

// Any thread that meets a value which narrowing moves by more than `room` sets `*misfit`.
#define CHECK_PARAMETERS , GLOBAL int *misfit, float room
#else
#define CHECK_PARAMETERS
#endif

KERNEL void convert_kernel(SOURCE(image), GLOBAL OutUnit* out, Level to CHECK_PARAMETERS) {
  const Level from = descriptor.base;
  const Cell cell = cell_in_block(to, block_x());
  if (cell.x >= to.size[0] || cell.y >= to.size[1]) return;
  OutBits converted = no_out_bits();
#if OUT_ENCODING != CHANNEL_CODES
  // A cell is a whole word or block here, which is moved as it is.
  const Bits bits = load_bits(PASS(image), from, cell.x, cell.y, cell.slice);
  UNROLL for (int k = 0; k < OUT_WORDS; ++k) converted.word[k] = bits.word[k];
#elif IN_ENCODING != CHANNEL_CODES
  const Value v = texel(PASS(image), from, cell.x, cell.y, cell.slice);
  converted = encode(value_scale(v, (Real)1 / TEXEL_RANGE));
#else
  UNROLL for (int k = 0; k < OUT_SLICES; ++k) {
    const int slice = min(cell.slice * OUT_SLICES + k, from.size[2] - 1);
    const Bits bits = load_bits(PASS(image), from, cell.x, cell.y, slice);
    UNROLL for (int c = 0; c < CHANNELS; ++c) {
      const Code code = code_of(bits, c);
#if NARROWS
      const OutCode stored =
          encode_channel((given_value(code, c) - descriptor.bias) * descriptor.inverse_scale, c);
      if (!is_kept(PASS(image), code, c, stored, room)) *misfit = 1;
#else
      // Flipping the top bit turns a signed code into a biased one.
      const OutCode stored = code ^ SIGN_FLIP;
#endif
      converted = with_code(converted, k + c, stored);
    }
  }
#endif
  store_cell(out, to, cell, converted);
}
