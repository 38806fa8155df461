// Back-projects every view into VOXELS voxels of one column. The scan is a circle about z, so u
// and w are the same all along it.
KERNEL void backproject(SOURCE(views), GLOBAL const float* RESTRICT matrices, GLOBAL float* volume,
                        int side) {
  const int x = global_x(), y = global_y(), z = global_z() * VOXELS;
  if (x >= side || y >= side || z >= side) return;
  float sums[VOXELS];
  UNROLL for (int k = 0; k < VOXELS; ++k) sums[k] = 0.0f;
  for (int view = 0; view < layers_of(views); ++view) {
    GLOBAL const float* m = matrices + 12 * view;
    const float r = 1.0f / (m[8] * x + m[9] * y + m[11]);
    const float u = (m[0] * x + m[1] * y + m[3]) * r;
    const float v = (m[4] * x + m[5] * y + m[6] * z + m[7]) * r;
    UNROLL for (int k = 0; k < VOXELS; ++k) {
      sums[k] += r * r * sample_2d_layer(views, u, v + k * m[6] * r, view).c[0];
    }
  }
  UNROLL for (int k = 0; k < VOXELS; ++k) volume[((z + k) * side + y) * side + x] =
      sums[k] / layers_of(views);
}
