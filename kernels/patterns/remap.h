// Reads each output's coordinate from a map. `table` holds a plane of x, then y, then z, so that
// neighbouring threads read neighbouring floats.
typedef struct {
  int row_pitch, slice_pitch,
      plane_pitch;  // In floats. Layers that share a map have slice_pitch 0.
  float x_unit, x0;
  float y_unit, y0;
  float z_unit, z0;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  GLOBAL const float* row = table + (y * p.row_pitch + z * p.slice_pitch);
  float u = row[x];
  float v = PATTERN_AXES > 1 ? (row + p.plane_pitch)[x] : 0.0f;
  float s = PATTERN_AXES > 2 ? (row + 2 * p.plane_pitch)[x] : 0.0f;
#if PATTERN_OFFSETS
  u += (float)x * p.x_unit + p.x0;
  v += (float)y * p.y_unit + p.y0;
  s += (float)z * p.z_unit + p.z0;
#endif
  return sample_at(image, u, v, s, PATTERN_LAYERED ? z : 0);
}
