// Two formats hold three unsigned floats in 32 bits, with red lowest.

// In rg11b10f, each channel is the top of a half without its sign.
FUNCTION float small_float_at(u32 word, int c) {
  return half_to_float((u16)(c == 2 ? word >> 22 << 5 : (word >> 11 * c & 0x7ffu) << 4));
}

// The bits that channel c adds to a texel. It rounds to even, and a negative value becomes 0.
FUNCTION u32 small_float_bits(float v, int c) {
  const int fraction_bits = c == 2 ? 5 : 6, dropped = 23 - fraction_bits;
  const u32 bits = float_to_bits(fmaxf(v, 0.0f)) & 0x7fffffffu, infinity = 31u << fraction_bits;
  const u32 rounded = bits + (1u << (dropped - 1)) - 1u + (bits >> dropped & 1u);
  // Below 2^-14 it is subnormal, and counts equal steps.
  const u32 code = bits < 0x38800000u
                       ? (u32)rintf(bits_to_float(bits) * (float)(1 << (14 + fraction_bits)))
                       : min((rounded - 0x38000000u) >> dropped, infinity);
  return (v != v ? infinity + 1u : code) << 11 * c;
}

// In rgb9e5, three whole numbers of 9 bits share the factor 2^(exponent - 24).
FUNCTION float shared_exponent_at(u32 word, int c) {
  return (float)(int)(word >> 9 * c & 511u) * bits_to_float(((word >> 27) + 103u) << 23);
}

FUNCTION u32 shared_exponent_bits(float red, float green, float blue) {
  const float given[3] = {red, green, blue}, most = 65408.0f;
  const float largest = fminf(fmaxf(fmaxf(red, 0.0f), fmaxf(green, blue)), most);
  // The largest may round up to the next power of two.
  const int exponent =
      max((int)(((float_to_bits(largest) & 0x7fffffffu) + 0x4000u) >> 23) - 111, 0);
  const float scale = bits_to_float((u32)(151 - exponent) << 23);
  u32 word = (u32)exponent << 27;
  UNROLL for (int c = 0; c < 3; ++c) {
    word |= (u32)rintf(fminf(fmaxf(given[c], 0.0f), most) * scale) << 9 * c;
  }
  return word;
}
