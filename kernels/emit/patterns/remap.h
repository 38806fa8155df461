static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  // Layers that were tuned with one map between them keep sharing one.
  const int has_one_map = out[2] == 1 || (TEXTUNE_LAYERED && p->slice_pitch == 0);
  p->row_pitch = out[0];
  p->slice_pitch = has_one_map ? 0 : out[0] * out[1];
  p->plane_pitch = out[0] * out[1] * (has_one_map ? 1 : out[2]);
  float* const units[3] = {&p->x_unit, &p->y_unit, &p->z_unit};
  float* const origins[3] = {&p->x0, &p->y0, &p->z0};
  for (int a = 0; a < TEXTUNE_AXES; ++a) {
    if (TEXTUNE_MAP_OFFSETS) textune_set_axis(units[a], origins[a], a, out, 1, 0.5);
    if (TEXTUNE_MAP_GRID)
      textune_set_axis(units[a], origins[a], a, in, 0.5 * (in[a] - TEXTUNE_MAP_ALIGNED),
                       0.5 * in[a]);
  }
}
