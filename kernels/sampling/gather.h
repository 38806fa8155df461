// Filters bilinearly with exact weights, from one gather for each channel.

FUNCTION Real blend_pair(Real first, Real second, Span span) {
#if SKIP_ZERO_WEIGHTS
  if (span.weight[0] == 0) return second;
  if (span.weight[1] == 0) return first;
#endif
  return first * span.weight[0] + second * span.weight[1];
}

FUNCTION Real gathered(Lanes four, Span x, Span y, int c) {
  // A gather runs anticlockwise from the texel at (i, j + 1).
  const Real upper = blend_pair(lane_value(four, 3, c), lane_value(four, 2, c), x);
  const Real lower = blend_pair(lane_value(four, 0, c), lane_value(four, 1, c), x);
  return blend_pair(upper, lower, y);
}

FUNCTION Value gather_filter(SOURCE(image), Level level, float x, float y) {
  const Span sx = span_at(PASS(image), level, 0, x, LINEAR, BORDER);
  const Span sy = span_at(PASS(image), level, 1, y, LINEAR, BORDER);
  // The gather aims at the corner that the four texels share, where the hardware's rounding can't
  // choose another four.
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
