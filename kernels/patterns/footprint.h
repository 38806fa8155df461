// Minifies with a stretched footprint, and spaces the fetches to match. The output repeats one view
// of the image, since large footprints would otherwise soon leave it and read only its edge. For a
// cube, `table` holds a matrix for each face, which maps an output to a direction.
typedef struct {
  float xx, xy, x0;
  float yx, yy, y0;
  float lod;
  float z_unit, z0;
  int x_mask, y_mask;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  const float column = (float)(x & p.x_mask), row = (float)(y & p.y_mask);
#if PATTERN_CUBE
  const int layer = z / 6;
  GLOBAL const float* face = table + 9 * (z - 6 * layer);
  const Gradients g = {{face[0], face[3], face[6]}, {face[1], face[4], face[7]}};
  p.x0 = face[2];
  p.y0 = face[5];
  const float s = g.dx[2] * column + (g.dy[2] * row + face[8]);
#else
  const int layer = PATTERN_LAYERED ? z : 0;
  const Gradients g = {{p.xx, p.yx, 0.0f}, {p.xy, p.yy, 0.0f}};
  const float s = (float)z * p.z_unit + p.z0;
#endif
  const float u = g.dx[0] * column + (g.dy[0] * row + p.x0);
  const float v = g.dx[1] * column + (g.dy[1] * row + p.y0);
#if PATTERN_LOD
  return sample_lod(image, u, v, s, layer, p.lod);
#else
  return sample_grad(image, u, v, s, layer, g);
#endif
}
