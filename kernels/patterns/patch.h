// Averages a square patch as every layer sees it, as multi-view stereo does to score a depth.
// `table` holds 12 floats a layer: a homography, and how a change of depth moves its result.
typedef struct {
  int layers;
  float weight;
  float step;
  int seed;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  const float depth = signed_random(seed_random(p.seed, x, y, 0));
  Value sum = value_zero();
  for (int layer = 0; layer < p.layers; ++layer) {
    GLOBAL const float4* rows = (GLOBAL const float4*)table + 3 * layer;
    const float4 hu = rows[0], hv = rows[1], hw = rows[2];
    const float u = row_times(hu, (float)x, (float)y, depth), du = hu.x * p.step;
    const float v = row_times(hv, (float)x, (float)y, depth), dv = hv.x * p.step;
    const float w = row_times(hw, (float)x, (float)y, depth), dw = hw.x * p.step;
    for (int dy = -PATTERN_RADIUS; dy <= PATTERN_RADIUS; ++dy) {
      const float down = (float)dy * p.step;
      const float row_u = hu.y * down + u, row_v = hv.y * down + v, row_w = hw.y * down + w;
#if PATTERN_UNROLLED
      UNROLL
#endif
      for (int dx = -PATTERN_RADIUS; dx <= PATTERN_RADIUS; ++dx) {
        const float r = reciprocal((float)dx * dw + row_w);
        sum = value_add(sum, sample_at(image, ((float)dx * du + row_u) * r,
                                       ((float)dx * dv + row_v) * r, 0.0f, layer));
      }
    }
  }
  return value_scale(sum, p.weight);
}
