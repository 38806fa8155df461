// Averages a box or a star of taps. Neighbours share most of them, so the cache does the work.
typedef struct {
  float x_unit, x0;
  float y_unit, y0;
  float z_unit, z0;
} Pattern;

FUNCTION Value stencil_tap(SOURCE(image), Pattern p, int x, int y, int z, int dx, int dy, int dz) {
  const int layer = PATTERN_LAYERED ? z : 0;
  dx *= PATTERN_DILATION;
  dy *= PATTERN_DILATION;
  dz *= PATTERN_DILATION;
#if PATTERN_SHIFTED
  // Each tap costs one addition on each axis, and the taps of one row or column share it.
  return sample_at(image, ((float)x * p.x_unit + p.x0) + (float)dx * p.x_unit,
                   ((float)y * p.y_unit + p.y0) + (float)dy * p.y_unit,
                   ((float)z * p.z_unit + p.z0) + (float)dz * p.z_unit, layer);
#else
  return sample_texel(image, x + dx, PATTERN_AXES > 1 ? y + dy : 0, PATTERN_AXES > 2 ? z + dz : 0,
                      layer);
#endif
}

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  const float weight = 1.0f / PATTERN_TAPS;
  Value sum = value_zero();
#if PATTERN_STAR
  sum = value_mad(sum, stencil_tap(PASS(image), p, x, y, z, 0, 0, 0), weight);
#if PATTERN_UNROLLED
  UNROLL
#endif
  for (int i = 0; i < 2 * PATTERN_RADIUS; ++i) {
    const int d = i < PATTERN_RADIUS ? i - PATTERN_RADIUS : i - PATTERN_RADIUS + 1;
    sum = value_mad(sum, stencil_tap(PASS(image), p, x, y, z, d, 0, 0), weight);
#if PATTERN_AXES > 1
    sum = value_mad(sum, stencil_tap(PASS(image), p, x, y, z, 0, d, 0), weight);
#endif
#if PATTERN_AXES > 2
    sum = value_mad(sum, stencil_tap(PASS(image), p, x, y, z, 0, 0, d), weight);
#endif
  }
#else
  const int y_radius = PATTERN_AXES > 1 ? PATTERN_RADIUS : 0;
  const int z_radius = PATTERN_AXES > 2 ? PATTERN_RADIUS : 0;
#if PATTERN_UNROLLED
  UNROLL
#endif
  for (int dz = -z_radius; dz <= z_radius; ++dz) {
#if PATTERN_UNROLLED
    UNROLL
#endif
    for (int dy = -y_radius; dy <= y_radius; ++dy) {
#if PATTERN_UNROLLED
      UNROLL
#endif
      for (int dx = -PATTERN_RADIUS; dx <= PATTERN_RADIUS; ++dx) {
        sum = value_mad(sum, stencil_tap(PASS(image), p, x, y, z, dx, dy, dz), weight);
      }
    }
  }
#endif
  return sum;
}
