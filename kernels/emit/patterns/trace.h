static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  (void)in;
  p->row_pitch = out[0];
  p->slice_pitch = out[0] * out[1];
  p->column_pitch = out[0] * out[1] * out[2];
}

// `given` has a row a fetch, in the order of the outputs.
static inline size_t textune_fit_table(float* table, const float* given, const textune_pattern* p,
                                       const int in[3], const int out[3]) {
  const size_t outputs = (size_t)out[0] * out[1] * out[2];
  const int columns = TEXTUNE_TRACE_COLUMNS, axes = TEXTUNE_CUBE ? 3 : TEXTUNE_AXES;
  const int numbers = p->fetches * columns, last_layer = in[2] / (TEXTUNE_CUBE ? 6 : 1) - 1;
  if (!given) return 0;
  for (size_t output = 0; table && output < outputs; ++output) {
    for (int k = 0; k < numbers; ++k) {
      const int column = k % columns;
      double number = given[output * numbers + k];
      if (TEXTUNE_LAYERED && column == axes)
        number = fmin(fmax(rint(number), 0.0), (double)last_layer);
#if TEXTUNE_MAP_GRID
      // Gradients are lengths, so they are scaled and not moved.
      const int gradient = TEXTUNE_TRACE_GRADIENTS ? column - (columns - 2 * axes) : -1;
      const int a = gradient >= 0 ? gradient % axes : column;
      if (a < axes) {
        const double texels = number * 0.5 * (in[a] - TEXTUNE_MAP_ALIGNED);
        number = gradient >= 0 ? texels * textune_unit(in[a])
                               : textune_place(in[a], texels + 0.5 * in[a]);
      }
#endif
      table[k * outputs + output] = (float)number;
    }
  }
  return outputs * numbers;
}
