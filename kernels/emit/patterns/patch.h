static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  (void)out;
  const double side = 2 * TEXTUNE_PATTERN_RADIUS + 1;
  p->layers = in[2];
  p->weight = (float)(1 / (side * side * in[2]));
}
