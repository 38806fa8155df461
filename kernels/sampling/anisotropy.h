// Turns gradients into a mip level and a line of taps, as Direct3D 11.3 describes it.

typedef struct {
  float lod;
  int taps;
  float axis[3];  // The footprint's long axis, in the coordinates' units.
} Ellipse;

FUNCTION Ellipse ellipse_of(SOURCE(image), Gradients g) {
  const Level level = base_level(PASS(image));
  // xx, xy and yy make the Gram matrix of the two gradients, in texels. Its eigenvalues are the
  // squares of the ellipse's axes.
  float dx[3] = {0, 0, 0}, dy[3] = {0, 0, 0}, xx = 0, xy = 0, yy = 0;
  UNROLL for (int a = 0; a < DIMENSIONS; ++a) {
    dx[a] = g.dx[a] * level.to_texels[a];
    dy[a] = g.dy[a] * level.to_texels[a];
    xx += dx[a] * dx[a];
    xy += dx[a] * dy[a];
    yy += dy[a] * dy[a];
  }
  const float gap = 0.5f * (xx - yy), root = sqrtf(gap * gap + xy * xy);
  const float major_squared = 0.5f * (xx + yy) + root;
  Ellipse e = {0.5f * log2f(major_squared), 1, {0, 0, 0}};
#if ANISOTROPY > 1
  // The area comes from the cross product, which keeps its digits where xx * yy - xy * xy cancels.
  const float cx = dx[1] * dy[2] - dx[2] * dy[1], cy = dx[2] * dy[0] - dx[0] * dy[2];
  const float cz = dx[0] * dy[1] - dx[1] * dy[0];
  const float area = sqrtf(cx * cx + cy * cy + cz * cz), major = sqrtf(major_squared);
  const float ratio = fmaxf(fminf(major_squared / area, (float)ANISOTROPY), 1.0f);
  const float minor = major / ratio;
  e.lod = log2f(minor);
  e.taps = clamp_int((int)ceilf((minor < 1.0f ? ratio * minor : ratio) - 1e-3f), 1, ANISOTROPY);
  if (e.taps > 1) {
    const float p = gap >= 0 ? gap + root : xy, q = gap >= 0 ? xy : root - gap;
    const float norm = 1.0f / sqrtf(p * p + q * q);
    UNROLL for (int a = 0; a < DIMENSIONS; ++a) e.axis[a] = (p * g.dx[a] + q * g.dy[a]) * norm;
  }
#endif
  return e;
}
