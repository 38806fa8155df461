// The outputs that span a side of the image, as a power of two so that a mask repeats them.
static inline int textune_view_period(int side, double texels_per_output) {
  const double outputs = fmin(fmax(side / texels_per_output, 1.0), 1073741824.0) * sqrt(2.0);
  int period = 1;
  while (2.0 * period <= outputs) period *= 2;
  return period;
}

// Sets the masks, and gives the box of one view.
static inline void textune_fit_view(textune_pattern* p, int view[3], const int in[3],
                                    const int out[3]) {
  p->x_mask = textune_view_period(in[0], TEXTUNE_PATTERN_SCALE * TEXTUNE_PATTERN_RATIO) - 1;
  p->y_mask = textune_view_period(in[1], TEXTUNE_PATTERN_SCALE) - 1;
  view[0] = p->x_mask < out[0] ? p->x_mask + 1 : out[0];
  view[1] = p->y_mask < out[1] ? p->y_mask + 1 : out[1];
  view[2] = out[2];
}

static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  int view[3];
  float rows[3][4];
  textune_fit_view(p, view, in, out);
  for (int axis = 0; axis < 3; ++axis) textune_centred_fields(rows[axis], axis, in, view);
  p->xx = rows[0][0], p->xy = rows[0][1], p->x0 = rows[0][3];
  p->yx = rows[1][0], p->yy = rows[1][1], p->y0 = rows[1][3];
  p->z_unit = rows[2][2], p->z0 = rows[2][3];
}

#if TEXTUNE_CUBE
static inline size_t textune_fit_table(float* table, const float* given, const textune_pattern* p,
                                       const int in[3], const int out[3]) {
  (void)given;
  textune_pattern masks = *p;
  int view[3];
  double u[4], v[4];
  textune_fit_view(&masks, view, in, out);
  textune_centred_row(u, 0, in, view);
  textune_centred_row(v, 1, in, view);
  return textune_face_table(table, in[0], u, v);
}
#endif
