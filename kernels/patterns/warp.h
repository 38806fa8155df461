// Maps each output through a matrix, whose angle decides how many cache lines a warp touches. For a
// cube, `table` holds a matrix for each face instead, which maps an output to a direction.
typedef struct {
  float xx, xy, xz, x0;
  float yx, yy, yz, y0;
  float zx, zy, zz, z0;
  float wx, wy, wz, w0;
  float lod;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
#if PATTERN_CUBE
  const int layer = z / 6;
  GLOBAL const float* face = table + 9 * (z - 6 * layer);
  p.xx = face[0], p.xy = face[1], p.x0 = face[2];
  p.yx = face[3], p.yy = face[4], p.y0 = face[5];
  p.zx = face[6], p.zy = face[7], p.z0 = face[8];
#else
  const int layer = PATTERN_LAYERED ? z : 0;
#endif
  float u = p.xx * (float)x + (p.xy * (float)y + p.x0);
  float v = p.yx * (float)x + (p.yy * (float)y + p.y0);
  float s = p.zx * (float)x + (p.zy * (float)y + p.z0);
#if PATTERN_AXES == 3
  u += p.xz * (float)z;
  v += p.yz * (float)z;
  s += p.zz * (float)z;
#endif
#if PATTERN_PROJECTIVE
  const float r = reciprocal(p.wx * (float)x + (p.wy * (float)y + p.w0) + p.wz * (float)z);
  u *= r;
  v *= r;
  s *= r;
#endif

#if PATTERN_GRADIENTS && PATTERN_PROJECTIVE
  const Gradients gradients = {
      {(p.xx - u * p.wx) * r, (p.yx - v * p.wx) * r, (p.zx - s * p.wx) * r},
      {(p.xy - u * p.wy) * r, (p.yy - v * p.wy) * r, (p.zy - s * p.wy) * r}};
  return sample_grad(image, u, v, s, layer, gradients);
#elif PATTERN_GRADIENTS
  const Gradients gradients = {{p.xx, p.yx, p.zx}, {p.xy, p.yy, p.zy}};
  return sample_grad(image, u, v, s, layer, gradients);
#elif PATTERN_LOD
  return sample_lod(image, u, v, s, layer, p.lod);
#else
  return sample_at(image, u, v, s, layer);
#endif
}
