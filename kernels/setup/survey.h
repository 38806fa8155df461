// Measures the data, so that the host can set the range of narrowed storage, and can tell how far a
// hardware filter may err. Each block leaves one result, and the host joins them.

// A survey covers only finite values. `step` is the largest difference between two neighbours.
typedef struct {
  float lowest, highest, step;
} Survey;

FUNCTION Survey joined_surveys(Survey a, Survey b) {
  const Survey both = {fminf(a.lowest, b.lowest), fmaxf(a.highest, b.highest),
                       fmaxf(a.step, b.step)};
  return both;
}

FUNCTION bool is_finite_float(float x) { return fabsf(x) <= 3.40282347e38f; }

FUNCTION Value surveyed_value(SOURCE(image), int x, int y, int slice) {
  return value_scale(texel(PASS(image), descriptor.base, x, y, slice), (Real)1 / TEXEL_RANGE);
}

FUNCTION Survey with_step(Survey survey, Value a, Value b) {
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    if (is_finite_float((float)a.c[c]) && is_finite_float((float)b.c[c]))
      survey.step = fmaxf(survey.step, fabsf((float)(a.c[c] - b.c[c])));
  }
  return survey;
}

// Adds to the survey the steps from `v`, the value of `cell`, to what a filter would blend it with
// along one axis.
FUNCTION Survey with_neighbour(SOURCE(image), Survey survey, Cell cell, Value v, int axis,
                               int mode) {
  const int at = axis == 0 ? cell.x : axis == 1 ? cell.y : cell.slice;
  const int last = descriptor.base.size[axis] - 1;
  if (mode == BORDER && (at == 0 || at == last)) survey = with_step(survey, v, border_colour());
  if (at == last && mode != WRAP) return survey;
  const int next = at == last ? 0 : at + 1;
  return with_step(survey, v,
                   surveyed_value(PASS(image), axis == 0 ? next : cell.x, axis == 1 ? next : cell.y,
                                  axis == 2 ? next : cell.slice));
}

FUNCTION Survey with_cell(SOURCE(image), Survey survey, Cell cell) {
  const Value v = surveyed_value(PASS(image), cell.x, cell.y, cell.slice);
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    const Survey one = {(float)v.c[c], (float)v.c[c], 0.0f};
    if (is_finite_float(one.lowest)) survey = joined_surveys(survey, one);
  }
#if SURVEYS_STEPS
  survey = with_neighbour(PASS(image), survey, cell, v, 0, ADDRESS_X);
  if (DIMENSIONS > 1) survey = with_neighbour(PASS(image), survey, cell, v, 1, ADDRESS_Y);
  if (DIMENSIONS > 2) survey = with_neighbour(PASS(image), survey, cell, v, 2, ADDRESS_Z);
#endif
  return survey;
}

// A block must have 256 threads. Levels after the first add to the results already in `out`.
KERNEL void survey_kernel(SOURCE(image), GLOBAL Survey* out, Level level) {
  SHARED Survey of_threads[256];
  const int thread = thread_y() * block_width() + thread_x();
  const int blocks = columns_of(level) * rows_of(level) * level.size[2];
  Survey survey = {3.40282347e38f, -3.40282347e38f, 0.0f};
  for (int block = block_x(); block < blocks; block += SURVEY_BLOCKS) {
    const Cell cell = cell_in_block(level, block);
    if (cell.x < level.size[0] && cell.y < level.size[1])
      survey = with_cell(PASS(image), survey, cell);
  }
  of_threads[thread] = survey;
  sync_threads();
  if (thread != 0) return;
  for (int i = 1; i < 256; ++i) survey = joined_surveys(survey, of_threads[i]);
  out[block_x()] = level.number == 0 ? survey : joined_surveys(survey, out[block_x()]);
}
