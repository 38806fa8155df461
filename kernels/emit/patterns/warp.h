static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
#if TEXTUNE_CUBE
  (void)p, (void)in, (void)out;  // A cube's geometry is in its table.
#else
  float rows[4][4] = {{0}, {0}, {0}, {0, 0, 0, 1}};
#if TEXTUNE_OWN_MATRIX
  // Your matrix takes the output's place in the sampler's coordinates.
  (void)in;
  const double matrix[4][4] = TEXTUNE_MATRIX;
  for (int r = 0; r < 4; ++r) {
    double constant = matrix[r][3];
    for (int a = 0; a < 3; ++a) {
      rows[r][a] = (float)(matrix[r][a] * (a < TEXTUNE_AXES ? textune_unit(out[a]) : 1));
      constant += matrix[r][a] * (a < TEXTUNE_AXES ? textune_place(out[a], 0.5) : 0.5);
    }
    rows[r][3] = (float)constant;
  }
#else
  for (int axis = 0; axis < 3; ++axis) textune_centred_fields(rows[axis], axis, in, out);
#endif
  memcpy(p, rows, sizeof rows);  // The fields start with the matrix, by rows.
#endif
}

#if TEXTUNE_CUBE
static inline size_t textune_fit_table(float* table, const float* given, const textune_pattern* p,
                                       const int in[3], const int out[3]) {
  (void)given, (void)p;
  const double across = (double)in[0] / out[0], down = (double)in[1] / out[1];
  double u[4] = {across, 0, 0, 0.5 * across}, v[4] = {0, down, 0, 0.5 * down};
#if !TEXTUNE_OWN_MATRIX
  textune_centred_row(u, 0, in, out);
  textune_centred_row(v, 1, in, out);
#endif
  return textune_face_table(table, in[0], u, v);
}
#endif
