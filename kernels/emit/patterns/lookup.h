static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  (void)out;
  const double places = 16777216;
  textune_set_axis(&p->x_unit, &p->x0, 0, in, (in[0] - 1) / places, 0.5 * in[0]);
  if (TEXTUNE_AXES > 1)
    textune_set_axis(&p->y_unit, &p->y0, 1, in, (in[1] - 1) / places, 0.5 * in[1]);
  if (TEXTUNE_AXES > 2)
    textune_set_axis(&p->z_unit, &p->z0, 2, in, (in[2] - 1) / places, 0.5 * in[2]);
}

#if TEXTUNE_MAKES_TABLE
static inline size_t textune_fit_table(float* table, const float* given, const textune_pattern* p,
                                       const int in[3], const int out[3]) {
  (void)given, (void)p, (void)in, (void)out;
  if (table) table[0] = 0;
  return 1;
}
#endif
