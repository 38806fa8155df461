// Reads each output's coordinate from a map. `table` is the map as the spec gave it: either each
// output's x, y and z lie together, or each of the three has a plane of its own.
typedef struct {
  // The pitches count outputs. Layers that share a map have slice_pitch 0.
  int row_pitch, slice_pitch, plane_pitch;
  float x_unit, x0;
  float y_unit, y0;
  float z_unit, z0;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
#if PATTERN_INTERLEAVED
  GLOBAL const float* place = table + (x + y * p.row_pitch + z * p.slice_pitch) * PATTERN_AXES;
  float u = place[0];
  float v = PATTERN_AXES > 1 ? place[1] : 0.0f;
  float s = PATTERN_AXES > 2 ? place[2] : 0.0f;
#else
  GLOBAL const float* row = table + (y * p.row_pitch + z * p.slice_pitch);
  float u = row[x];
  float v = PATTERN_AXES > 1 ? (row + p.plane_pitch)[x] : 0.0f;
  float s = PATTERN_AXES > 2 ? (row + 2 * p.plane_pitch)[x] : 0.0f;
#endif
#if PATTERN_GRID
  u = u * p.x_unit + p.x0;
  v = v * p.y_unit + p.y0;
  s = s * p.z_unit + p.z0;
#endif
#if PATTERN_OFFSETS
  u += (float)x * p.x_unit + p.x0;
  v += (float)y * p.y_unit + p.y0;
  s += (float)z * p.z_unit + p.z0;
#endif
  return sample_at(image, u, v, s, PATTERN_LAYERED ? z : 0);
}
