// The view keeps its direction, and the picture just holds the volume's outline.
static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  float plane[3][3];  // The fields start with these rows, whose first two columns are the view's
                      // sides.
  memcpy(plane, p, sizeof plane);
  double origin[3] = {0, 0, 0}, widest = 0;
  for (int side = 0; side < 2; ++side) {
    double length = 0, outline = 0;
    for (int a = 0; a < 3; ++a) length = hypot(length, (double)plane[a][side]);
    for (int a = 0; a < 3; ++a) outline += fabs(plane[a][side] / length) * 0.5 * in[a];
    for (int a = 0; a < 3; ++a) {
      const double to_edge = plane[a][side] / length * outline;
      plane[a][side] = (float)(2 * to_edge / out[side]);
      origin[a] += to_edge / out[side] - to_edge;
    }
    widest = fmax(widest, outline);
  }
  for (int a = 0; a < 3; ++a) plane[a][2] = (float)origin[a];
  memcpy(p, plane, sizeof plane);

  const double diagonal = hypot(hypot((double)in[0], (double)in[1]), (double)in[2]);
  // However wide the view, the eye stays outside the volume.
  p->spread = (float)fmin(tan(TEXTUNE_PATTERN_FOV * TEXTUNE_DEGREE / 2) / widest, 2 / diagonal);
  p->weight = (float)(TEXTUNE_PATTERN_STEP / diagonal);
  p->half_x = 0.5f * in[0], p->half_y = 0.5f * in[1], p->half_z = 0.5f * in[2];
  textune_set_axis(&p->x_unit, &p->centre_x, 0, in, 1, p->half_x);
  textune_set_axis(&p->y_unit, &p->centre_y, 1, in, 1, p->half_y);
  textune_set_axis(&p->z_unit, &p->centre_z, 2, in, 1, p->half_z);
}
