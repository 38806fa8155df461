// Bilinear filtering from one gather a channel, with exact weights.

FUNCTION Real gathered(Lanes four, Span x, Span y, int c) {
  // A gather runs anticlockwise from the texel at (i, j + 1).
  const Real upper = lane_value(four, 3, c) * x.weight[0] + lane_value(four, 2, c) * x.weight[1];
  const Real lower = lane_value(four, 0, c) * x.weight[0] + lane_value(four, 1, c) * x.weight[1];
  return upper * y.weight[0] + lower * y.weight[1];
}

FUNCTION Value gather_filter(SOURCE(image), Level level, float x, float y) {
  const Span sx = span_at(PASS(image), level, 0, x, LINEAR, BORDER);
  const Span sy = span_at(PASS(image), level, 1, y, LINEAR, BORDER);
  // At the corner that the four share, the hardware's rounding can't choose another cell.
  const float u = to_hardware(level, 0, (float)sx.first + 1.0f);
  const float v = to_hardware(level, 1, (float)sy.first + 1.0f);
  Value value = value_zero();
#define GATHER_PLANE(k, t)                                                   \
  UNROLL for (int c = 0; c < CHANNELS; ++c) {                                \
    if (c / PLANE_CHANNELS == k)                                             \
      value.c[c] = gathered(GATHER(t, u, v, c % PLANE_CHANNELS), sx, sy, c); \
  }
  EACH_PLANE(GATHER_PLANE);
  return rescale(PASS(image), value, (Real)1 / TEXEL_RANGE, 0);
}
