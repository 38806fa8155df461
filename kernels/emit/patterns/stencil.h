static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  (void)out;
  const double shift[3] = TEXTUNE_SHIFT;
  textune_set_axis(&p->x_unit, &p->x0, 0, in, 1, 0.5 + shift[0]);
  textune_set_axis(&p->y_unit, &p->y0, 1, in, 1, 0.5 + shift[1]);
  textune_set_axis(&p->z_unit, &p->z0, 2, in, 1, 0.5 + shift[2]);
}
