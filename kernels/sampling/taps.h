// Works out, along one axis, which texels a filter covers under an address mode, and their weights.
// Every mode and count here is a constant, so the branches fold away.

// The weights of neighbouring texels from `first` on, before the address mode is applied.
typedef struct {
  int first;
  Real weight[4];
} Span;

typedef struct {
  int index[4];
  bool outside[4];  // A tap that is outside reads the border colour.
} Taps;

FUNCTION Span single_span(int index) {
  const Span span = {index, {1, 0, 0, 0}};
  return span;
}

// Whether the coordinate itself can be clamped, so that the first tap needs no further addressing.
FUNCTION bool clamps_early(int filter, int mode) { return mode == CLAMP && filter <= LINEAR; }

FUNCTION Span span_at(SOURCE(image), Level level, int axis, float x, int filter, int mode) {
  Real t = in_texels(PASS(image), level, axis, x, filter == POINT ? 0.0f : 0.5f);
  // Clamping in floats first keeps NaN and infinity from becoming an index.
  const bool early = clamps_early(filter, mode);
  const Real far = 1 << 30;
  t = early ? clamp_real(t, 0, (Real)(level.size[axis] - 1)) : clamp_real(t, -far, far);
  Span span = single_span(early ? (int)t : floor_real(t));
  const Real f = t - (Real)span.first, g = 1 - f;
  if (filter == LINEAR) {
    span.weight[0] = g;
    span.weight[1] = f;
  }
#if ANY_CUBIC
  if (filter == CUBIC) {
    const Real sixth = (Real)1 / 6;
    span.weight[0] = g * g * g * sixth;
    span.weight[1] = 4 * sixth + f * f * (0.5f * f - 1);
    span.weight[2] = 4 * sixth + g * g * (0.5f * g - 1);
    span.weight[3] = f * f * f * sixth;
  } else if (filter == CATMULL_ROM) {
    span.weight[0] = -0.5f * f * g * g;
    span.weight[1] = 1 + f * f * (1.5f * f - 2.5f);
    span.weight[2] = 1 + g * g * (1.5f * g - 2.5f);
    span.weight[3] = -0.5f * g * f * f;
  }
  if (filter >= CUBIC) span.first -= 1;
#endif
  return span;
}

FUNCTION int period_of(int size, int mode) {
  return mode == WRAP ? size : mode == MIRROR ? 2 * size : max(2 * size - 2, 1);
}

// Returns i modulo period, without a division. Past 2^22 periods the result may be wrong, but it
// stays in range.
FUNCTION int fold(int i, int period, float inverse_period) {
  const int rest = (int)((u32)i - (u32)floor_to_int((float)i * inverse_period) * (u32)period);
  return clamp_int(rest < 0 ? rest + period : rest >= period ? rest - period : rest, 0, period - 1);
}

// `clamped` says that `first` is known not to be negative.
FUNCTION Taps taps_from(Level level, int axis, int first, int mode, bool clamped) {
  const int last = level.size[axis] - 1;
  Taps taps;
#if ANY_PERIODIC
  if (mode != CLAMP && mode != BORDER) {
    const int period = period_of(level.size[axis], mode);
    int i = fold(first, period, level.inverse_period[axis]);
    UNROLL for (int k = 0; k < 4; ++k) {
      taps.index[k] = mode == WRAP ? i : min(i, period - i - (mode == MIRROR));
      taps.outside[k] = false;
      i = i + 1 == period ? 0 : i + 1;
    }
    return taps;
  }
#endif
  UNROLL for (int k = 0; k < 4; ++k) {
    const int i = (int)((u32)first + k);
    taps.index[k] = clamped ? min(i, last) : clamp_int(i, 0, last);
    taps.outside[k] = mode == BORDER && taps.index[k] != i;
  }
  return taps;
}
