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
    GLOBAL const float* h = table + 12 * layer;
    const float u = h[0] * (float)x + (h[1] * (float)y + (h[2] * depth + h[3]));
    const float v = h[4] * (float)x + (h[5] * (float)y + (h[6] * depth + h[7]));
    const float w = h[8] * (float)x + (h[9] * (float)y + (h[10] * depth + h[11]));
    const float du = h[0] * p.step, dv = h[4] * p.step, dw = h[8] * p.step;
    for (int dy = -PATTERN_RADIUS; dy <= PATTERN_RADIUS; ++dy) {
      const float down = (float)dy * p.step;
      const float row_u = h[1] * down + u, row_v = h[5] * down + v, row_w = h[9] * down + w;
#if PATTERN_UNROLLED
      UNROLL
#endif
      for (int dx = -PATTERN_RADIUS; dx <= PATTERN_RADIUS; ++dx) {
        const float r = 1.0f / ((float)dx * dw + row_w);
        sum = value_add(sum, sample_at(image, ((float)dx * du + row_u) * r,
                                       ((float)dx * dv + row_v) * r, 0.0f, layer));
      }
    }
  }
  return value_scale(sum, p.weight);
}
