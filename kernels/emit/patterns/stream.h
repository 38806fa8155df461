static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  (void)p, (void)in, (void)out;
}
