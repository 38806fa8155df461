static inline void textune_fit_pattern(textune_pattern* p, const int in[3], const int out[3]) {
  (void)out;
  p->views = in[TEXTUNE_VIEW_AXIS];
  p->weight = 1.0f / (float)p->views;
  textune_set_axis(&p->view_unit, &p->view0, TEXTUNE_VIEW_AXIS, in, 1, 0.5);
}

// One view of a circular scan about z, from a voxel's index to u, v and w. The volume's middle just
// fills the detector.
static inline void textune_circular_view(double m[3][4], double share_of_arc, const int in[3],
                                         const int out[3]) {
  const int detector[2] = {in[0], in[3 - TEXTUNE_VIEW_AXIS]};
  const double angle = -share_of_arc * TEXTUNE_PATTERN_ARC * TEXTUNE_DEGREE;
  const double width = out[0] > out[1] ? out[0] : out[1];
  const double across = detector[0] / width;
  const double per_depth = TEXTUNE_CONE_BEAM / (width * TEXTUNE_PATTERN_SOURCE_DISTANCE);
  const double about_middle[3][4] = {{across * cos(angle), -across * sin(angle), 0, 0},
                                     {0, 0, (double)detector[1] / out[2], 0},
                                     {per_depth * sin(angle), per_depth * cos(angle), 0, 1}};
  memcpy(m, about_middle, sizeof about_middle);
  for (int k = 0; k < 9; ++k) m[k / 3][3] += m[k / 3][k % 3] * 0.5 * (1 - out[k % 3]);
  for (int k = 0; k < 8; ++k) {
    const int side = detector[k / 4];
    m[k / 4][k % 4] =
        m[k / 4][k % 4] * textune_unit(side) + m[2][k % 4] * textune_place(side, 0.5 * side);
  }
}

// Your matrix, from a voxel's index, scaled so that w is 1 in the middle of the volume.
static inline void textune_given_view(double m[3][4], const float* given, const int out[3]) {
#if TEXTUNE_FLAT_VIEWS
  const double rows[3][4] = {
      {given[0], given[1], 0, given[2]}, {0, 1, 0, 0}, {given[3], given[4], 0, given[5]}};
  memcpy(m, rows, sizeof rows);
#else
  for (int k = 0; k < 12; ++k) m[k / 4][k % 4] = given[k];
#endif
  double w = m[2][3];
  for (int a = 0; a < 3; ++a) w += m[2][a] * textune_place(out[a], 0.5 * out[a]);
  for (int k = 0; k < 9; ++k) {
    m[k / 3][3] += m[k / 3][k % 3] * textune_place(out[k % 3], 0.5);
    m[k / 3][k % 3] *= textune_unit(out[k % 3]);
  }
  for (int k = 0; w != 0 && k < 12; ++k) m[k / 4][k % 4] /= w;
}

// `given` has a matrix a view, where the spec gave `projections`.
static inline size_t textune_fit_table(float* table, const float* given, const textune_pattern* p,
                                       const int in[3], const int out[3]) {
  if (TEXTUNE_OWN_VIEWS != (given != NULL)) return 0;
  for (int view = 0; table && view < p->views; ++view) {
    double m[3][4];
    if (given) {
      textune_given_view(m, given + view * (TEXTUNE_FLAT_VIEWS ? 6 : 12), out);
    } else {
      textune_circular_view(m, (double)view / p->views, in, out);
    }
    for (int k = 0; k < 12; ++k) table[12 * view + k] = (float)m[k / 4][k % 4];
  }
  return (size_t)12 * p->views;
}
