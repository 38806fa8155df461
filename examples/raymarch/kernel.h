// Composites RAYS neighbouring rays front to back. They run at a slant through the volume.
KERNEL void raymarch(SOURCE(volume), SOURCE(transfer), GLOBAL float* picture, int side) {
  const int x = global_x(), y = global_y() * RAYS;
  if (x >= side || y >= side) return;
  const float pitch = 1.0f / side;
  float colour[RAYS][4];
  UNROLL for (int k = 0; k < 4 * RAYS; ++k) colour[k / 4][k % 4] = 0.0f;
  for (int n = 0; n < side; ++n) {
    const float w = (n + 0.3f) * pitch, u = (x + 0.5f) * pitch + 0.4f * (w - 0.5f);
    UNROLL for (int k = 0; k < RAYS; ++k) {
      const float v = (y + k + 0.5f) * pitch + 0.25f * (w - 0.5f);
      const VALUE(transfer) glow = sample_1d(transfer, sample_3d(volume, u, v, w).c[0]);
      const float share = (1.0f - colour[k][3]) * glow.c[3];
      UNROLL for (int c = 0; c < 3; ++c) colour[k][c] += share * glow.c[c];
      colour[k][3] += share;
    }
  }
  UNROLL for (int k = 0; k < 4 * RAYS; ++k) picture[4 * ((y + k / 4) * side + x) + k % 4] =
      colour[k / 4][k % 4];
}
