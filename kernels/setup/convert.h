// Copies one level into another layout, packing or format.

FUNCTION OutCode convert_channel(SOURCE(image), Code code, int c) {
#if NARROWS
  const Real v = decode_channel(code, c) * ((Real)1 / TEXEL_RANGE);
  return encode_channel((v - descriptor.bias) * descriptor.inverse_scale, c);
#else
  return code ^ SIGN_FLIP;  // Flipping the top bit turns a signed code into a biased one.
#endif
}

KERNEL void convert_kernel(SOURCE(image), GLOBAL OutUnit* out, Level to) {
  const Level from = descriptor.base;
  const Cell cell = cell_of_thread(to);
  if (cell.x >= to.size[0] || cell.y >= to.size[1]) return;
  OutBits converted = no_out_bits();
  UNROLL for (int k = 0; k < OUT_SLICES; ++k) {
    const int slice = min(cell.slice * OUT_SLICES + k, from.size[2] - 1);
    const Bits bits = load_bits(PASS(image), from, cell.x, cell.y, slice);
    UNROLL for (int c = 0; c < CHANNELS; ++c) {
      converted = with_code(converted, k + c, convert_channel(PASS(image), code_of(bits, c), c));
    }
  }
  store_cell(out, to, cell, converted);
}
