// Averages the fetches that were recorded for one thread. `table` is ordered by fetch, column and
// thread, so that neighbouring threads read neighbouring floats.
typedef struct {
  int row_pitch, slice_pitch, column_pitch;  // The pitches count floats.
  int fetches;
  float weight;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  const int axes = PATTERN_CUBE ? 3 : PATTERN_AXES;
  int next = x + y * p.row_pitch + z * p.slice_pitch;
  Value sum = value_zero();
  for (int fetch = 0; fetch < p.fetches; ++fetch) {
    float column[PATTERN_COLUMNS];
    UNROLL
    for (int i = 0; i < PATTERN_COLUMNS; ++i, next += p.column_pitch) column[i] = table[next];

    float at[3] = {0.0f, 0.0f, 0.0f};
    UNROLL
    for (int axis = 0; axis < axes; ++axis) at[axis] = column[axis];
#if PATTERN_LAYER_COLUMN
    const int layer = (int)column[axes];
#else
    const int layer = 0;
#endif

#if PATTERN_GRADIENTS
    Gradients gradients = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}};
    UNROLL
    for (int axis = 0; axis < axes; ++axis) {
      gradients.dx[axis] = column[PATTERN_COLUMNS - 2 * axes + axis];
      gradients.dy[axis] = column[PATTERN_COLUMNS - axes + axis];
    }
    const Value value = sample_grad(image, at[0], at[1], at[2], layer, gradients);
#elif PATTERN_LOD
    const Value value = sample_lod(image, at[0], at[1], at[2], layer, column[PATTERN_COLUMNS - 1]);
#else
    const Value value = sample_at(image, at[0], at[1], at[2], layer);
#endif
    sum = value_mad(sum, value, p.weight);
  }
  return sum;
}
