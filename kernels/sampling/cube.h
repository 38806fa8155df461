// Cube maps in software. The faces run +X, -X, +Y, -Y, +Z, -Z.

// A vector in a face's own frame: s and t across it, m along its normal.
typedef struct {
  float s, t, m;
} OnFace;

// Finds the face that a direction points at. Ties go to z, then y, as in NVIDIA's hardware.
FUNCTION int face_of(float x, float y, float z) {
  if (fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y)) return 4 + (z < 0);
  return fabsf(y) >= fabsf(x) ? 2 + (y < 0) : x < 0;
}

FUNCTION OnFace on_face(int face, float x, float y, float z) {
  const float sign = face & 1 ? -1.0f : 1.0f;
  OnFace f;
  f.s = face < 2 ? -sign * z : face < 4 ? x : sign * x;
  f.t = face == 2 || face == 3 ? sign * z : -y;
  f.m = sign * (face < 2 ? x : face < 4 ? y : z);
  return f;
}

typedef struct {
  float x, y, z;
} Direction;

FUNCTION Direction direction_of(int face, float s, float t, float m) {
  const float sign = face & 1 ? -1.0f : 1.0f;
  Direction d;
  d.x = face < 2 ? sign * m : face < 4 ? s : sign * s;
  d.y = face == 2 || face == 3 ? sign * m : -t;
  d.z = face < 2 ? -sign * s : face < 4 ? sign * t : sign * m;
  return d;
}

// How the face's coordinates change where the direction changes by g.
FUNCTION Gradients face_gradients(float x, float y, float z, Gradients g) {
  const int face = face_of(x, y, z);
  const OnFace f = on_face(face, x, y, z);
  const OnFace dx = on_face(face, g.dx[0], g.dx[1], g.dx[2]);
  const OnFace dy = on_face(face, g.dy[0], g.dy[1], g.dy[2]);
  const float inverse = 1.0f / f.m, s = f.s * inverse, t = f.t * inverse, k = 0.5f * inverse;
  const Gradients result = {{(dx.s - s * dx.m) * k, (dx.t - t * dx.m) * k, 0},
                            {(dy.s - s * dy.m) * k, (dy.t - t * dy.m) * k, 0}};
  return result;
}

#if SEAMLESS && !HARDWARE_FILTER
// Reads a texel up to one step past one edge of its face, which then comes from the next face.
FUNCTION Value texel_across_edge(SOURCE(image), Level level, int x, int y, int slice) {
  const int n = level.size[0], face = slice % 6;
  if ((u32)x < (u32)n && (u32)y < (u32)n) return texel(PASS(image), level, x, y, slice);
  // Counting in half texels makes the centre of the texel on the next face exact.
  const Direction d = direction_of(face, (float)clamp_int(2 * x + 1 - n, -n, n),
                                   (float)clamp_int(2 * y + 1 - n, -n, n), (float)(n - 1));
  const int neighbour = face_of(d.x, d.y, d.z);
  const OnFace f = on_face(neighbour, d.x, d.y, d.z);
  return texel(PASS(image), level, clamp_int(((int)f.s + n) >> 1, 0, n - 1),
               clamp_int(((int)f.t + n) >> 1, 0, n - 1), slice - face + neighbour);
}

FUNCTION Value seamless_filter(SOURCE(image), Level level, float x, float y, int slice) {
  const int n = level.size[0];
  const Span sx = span_at(PASS(image), level, 0, x, FILTER_X, FILTER_X == POINT ? CLAMP : BORDER);
  const Span sy = span_at(PASS(image), level, 1, y, FILTER_Y, FILTER_Y == POINT ? CLAMP : BORDER);
  // No texel lies past a corner: the three that meet there share its weight.
  Real corner = 0;
  Value sum = value_zero(), all = sum;
  UNROLL for (int k = 0; k < TAPS_X * TAPS_Y; ++k) {
    const int i = clamp_int(sx.first + k % TAPS_X, -1, n),
              j = clamp_int(sy.first + k / TAPS_X, -1, n);
    const Real weight = sx.weight[k % TAPS_X] * sy.weight[k / TAPS_X];
    if ((u32)i >= (u32)n && (u32)j >= (u32)n) {
      corner = weight;
    } else {
      const Value v = texel_across_edge(PASS(image), level, i, j, slice);
      sum = add_term(1, sum, v, weight);
      all = value_add(all, v);
    }
  }
  if (corner != 0) sum = value_mad(sum, all, corner * ((Real)1 / 3));
  return rescale(PASS(image), sum, (Real)1 / TEXEL_RANGE, 0);
}
#endif
