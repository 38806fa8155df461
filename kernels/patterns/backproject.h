// Averages, for one voxel, where it falls on the detector in every view. `table` holds a 3 x 4
// matrix a view, from the voxel's index to (u, v, w), and a cone beam weights a view by 1 / w^2.
typedef struct {
  int views;
  float weight;
  float view_unit, view0;  // Where the views lie along an axis that the sampler addresses.
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  const float px = (float)x, py = (float)y, pz = (float)z;
  Value sum = value_zero();
  float view_index = 0.0f;
  for (int view = 0; view < p.views; ++view, view_index += 1.0f) {
    GLOBAL const float* m = table + 12 * view;
#if PATTERN_PROJECTIVE
    const float r = 1.0f / (m[8] * px + (m[9] * py + (m[10] * pz + m[11])));
    const float u = (m[0] * px + (m[1] * py + (m[2] * pz + m[3]))) * r;
    const float v = (m[4] * px + (m[5] * py + (m[6] * pz + m[7]))) * r;
    const float weight = r * r;
#else
    // Parallel rays keep to their slice, so v is the same in every view.
    const float u = m[0] * px + (m[1] * py + m[3]);
    const float v = table[6] * pz + table[7];
    const float weight = 1.0f;
#endif
    const float k = view_index * p.view_unit + p.view0;
    const Value value = PATTERN_VIEW_AXIS == 1
                            ? sample_at(image, u, k, v, 0)
                            : sample_at(image, u, v, k, PATTERN_LAYERED ? view : 0);
    sum = value_mad(sum, value, weight);
  }
  return value_scale(sum, p.weight);
}
