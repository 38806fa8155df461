// Projects one voxel onto the detector in every view, and averages the values there. `table` holds
// a 3 x 4 matrix for each view, from the voxel's index to (u, v, w). A cone beam weights each view
// by 1 / w^2.
typedef struct {
  int views;
  float weight;
  // Where the views lie along an addressed axis, view n is at n * view_unit + view0.
  float view_unit, view0;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  const float px = (float)x, py = (float)y, pz = (float)z;
  GLOBAL const float4* rows = (GLOBAL const float4*)table;
  Value sum = value_zero();
  float view_index = 0.0f;
  for (int view = 0; view < p.views; ++view, view_index += 1.0f) {
    GLOBAL const float4* m = rows + 3 * view;
#if PATTERN_PROJECTIVE
    const float r = reciprocal(row_times(m[2], px, py, pz));
    const float u = row_times(m[0], px, py, pz) * r;
    const float v = row_times(m[1], px, py, pz) * r;
    const float weight = r * r;
#else
    // Parallel rays keep to their slice, so v is the same in every view.
    const float u = row_times(m[0], px, py, 0.0f);
    const float v = rows[1].z * pz + rows[1].w;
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
