// Averages fetches from scattered places in the image. A place runs from -2^23 at the first texel's
// centre to 2^23 at the last. That is the range of `signed_random`, so it needs no further scaling.
typedef struct {
  float x_unit, x0;
  float y_unit, y0;
  float z_unit, z0;
  float spread;
  int seed;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  u32 own = seed_random(p.seed, x, y, z);
#if PATTERN_CLUSTERED
  u32 cluster = seed_random(~p.seed, x >> 5, y, z);
#endif
  float place[3] = {0.0f, 0.0f, 0.0f};
#if PATTERN_WALK
  UNROLL
  for (int axis = 0; axis < PATTERN_AXES; ++axis) {
    own = next_random(own);
    place[axis] = signed_random(own);
  }
#endif
  Value sum = value_zero();
#if PATTERN_UNROLLED
  UNROLL
#endif
  for (int fetch = 0; fetch < PATTERN_FETCHES; ++fetch) {
    UNROLL
    for (int axis = 0; axis < PATTERN_AXES; ++axis) {
      own = next_random(own);
#if PATTERN_CLUSTERED
      cluster = next_random(cluster);
      place[axis] = signed_random(cluster) * (1.0f - p.spread) + signed_random(own) * p.spread;
#elif PATTERN_WALK
      const float next = place[axis] + signed_random(own) * p.spread;
      place[axis] = fminf(fmaxf(next, -8388608.0f), 8388608.0f);
#else
      place[axis] = signed_random(own);
#endif
    }
    const Value value = sample_at(image, place[0] * p.x_unit + p.x0, place[1] * p.y_unit + p.y0,
                                  place[2] * p.z_unit + p.z0, PATTERN_LAYERED ? z : 0);
    sum = value_mad(sum, value, 1.0f / PATTERN_FETCHES);
#if PATTERN_DEPENDENT
    // table[0] is 0, but no compiler can know that, so the next fetch has to wait for this value.
    own += (u32)(value.c[0] > 0) & (u32)table[0];
#endif
  }
  return sum;
}
