// A sampled value, and the arithmetic on it.

#if DOUBLE_PRECISION
typedef double Real;
FUNCTION Real clamp_real(Real x, Real lowest, Real highest) {
  return fmin(fmax(x, lowest), highest);
}
FUNCTION int floor_real(Real x) { return (int)floor(x); }
FUNCTION Real round_real(Real x) { return rint(x); }
#else
typedef float Real;
// A NaN is clamped to `lowest`.
FUNCTION Real clamp_real(Real x, Real lowest, Real highest) {
  return fminf(fmaxf(x, lowest), highest);
}
FUNCTION int floor_real(Real x) { return floor_to_int(x); }
FUNCTION Real round_real(Real x) { return rintf(x); }
#endif

typedef struct {
  Real c[CHANNELS];
} Value;

FUNCTION Value value_zero() {
  Value v;
  UNROLL for (int c = 0; c < CHANNELS; ++c) v.c[c] = 0;
  return v;
}

FUNCTION Value value_add(Value a, Value b) {
  UNROLL for (int c = 0; c < CHANNELS; ++c) a.c[c] += b.c[c];
  return a;
}

FUNCTION Value value_scale(Value v, Real weight) {
  UNROLL for (int c = 0; c < CHANNELS; ++c) v.c[c] *= weight;
  return v;
}

FUNCTION Value value_mad(Value sum, Value v, Real weight) {
  UNROLL for (int c = 0; c < CHANNELS; ++c) sum.c[c] += v.c[c] * weight;
  return sum;
}

// Adds term k of a weighted sum. The first term replaces the sum, since a compiler may not drop an
// addition to 0.0.
FUNCTION Value add_term(int k, Value sum, Value v, Real weight) {
#if SKIP_ZERO_WEIGHTS
  // NaN times 0 is NaN, so a texel of no weight is replaced before it is multiplied.
  UNROLL for (int c = 0; c < CHANNELS; ++c) v.c[c] = weight == 0 ? 0 : v.c[c];
#endif
  return k == 0 ? value_scale(v, weight) : value_mad(sum, v, weight);
}
