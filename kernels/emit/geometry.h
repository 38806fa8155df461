// What the pattern's fields and table are worked out from. A box is a width, a height and slices.

// The length of a texel in the sampler's coordinates, on an axis that is `size` texels long.
static inline double textune_unit(int size) { return TEXTUNE_NORMALIZED ? 1.0 / size : 1.0; }

// A place in the sampler's coordinates. It is given in texels, with texel i centred at i + 0.5.
static inline double textune_place(int size, double texels) {
  return (texels + TEXTUNE_CENTRE - 0.5) * textune_unit(size);
}

// Index i of one axis stands for `first + i * step` texels. Gives that in the sampler's
// coordinates.
static inline void textune_set_axis(float* unit, float* origin, int axis, const int box[3],
                                    double step, double first) {
  const int addressed = axis < TEXTUNE_AXES;
  *unit = (float)(addressed ? step * textune_unit(box[axis]) : step);
  *origin = (float)(addressed ? textune_place(box[axis], first) : first);
}

#if TEXTUNE_HAS_MATRIX
// Row `axis` of the map from an output's index to texels, which turns about the boxes' centres.
static inline void textune_centred_row(double row[4], int axis, const int in[3], const int out[3]) {
  const double about_centres[4][4] = TEXTUNE_MATRIX;
  memcpy(row, about_centres[axis], 4 * sizeof row[0]);
  for (int a = 0; a < 3; ++a) row[3] += 0.5 * row[a];
  if (axis == 2 && TEXTUNE_AXES < 3) return;
  row[3] += 0.5 * in[axis];
  for (int a = 0; a < 3; ++a) row[3] -= 0.5 * row[a] * out[a];
}

// The same row, to the sampler's coordinates.
static inline void textune_centred_fields(float fields[4], int axis, const int in[3],
                                          const int out[3]) {
  double row[4];
  textune_centred_row(row, axis, in, out);
  for (int a = 0; a < 3; ++a) textune_set_axis(&fields[a], &fields[3], axis, in, row[a], row[3]);
}
#endif

#if TEXTUNE_HAS_FACES
// Writes each face's map from an output's index to a direction. `u` and `v` lead to a face's
// texels.
static inline size_t textune_face_table(float* table, int side, const double u[4],
                                        const double v[4]) {
  // A row has a direction's change across a face, its change down it, and its value in the middle.
  const double faces[18][3] = TEXTUNE_FACES;
  for (int k = 0; table && k < 18; ++k) {
    const double across = faces[k][0] / side, down = faces[k][1] / side;
    table[3 * k] = (float)(across * u[0] + down * v[0]);
    table[3 * k + 1] = (float)(across * u[1] + down * v[1]);
    table[3 * k + 2] =
        (float)(faces[k][2] + across * (u[3] - 0.5 * side) + down * (v[3] - 0.5 * side));
  }
  return 54;
}
#endif
