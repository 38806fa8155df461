// The back-projection as one would write it by hand, with a pointer and one voxel a thread.
FUNCTION float detector(GLOBAL const float* view, int side, int i, int j) {
  return i >= 0 && j >= 0 && i < side && j < side ? view[j * side + i] : 0.0f;
}

KERNEL void plain(GLOBAL const float* views, int count, GLOBAL const float* matrices,
                  GLOBAL float* volume, int side) {
  const int x = global_x(), y = global_y(), z = global_z();
  if (x >= side || y >= side || z >= side) return;
  float sum = 0.0f;
  for (int view = 0; view < count; ++view) {
    GLOBAL const float* m = matrices + 12 * view;
    GLOBAL const float* texels = views + view * side * side;
    const float r = 1.0f / (m[8] * x + m[9] * y + m[11]);
    const float u = (m[0] * x + m[1] * y + m[3]) * r - 0.5f;
    const float v = (m[4] * x + m[5] * y + m[6] * z + m[7]) * r - 0.5f;
    const int i = (int)floorf(u), j = (int)floorf(v);
    const float a = u - i, b = v - j;
    const float upper =
        (1 - a) * detector(texels, side, i, j) + a * detector(texels, side, i + 1, j);
    const float lower =
        (1 - a) * detector(texels, side, i, j + 1) + a * detector(texels, side, i + 1, j + 1);
    sum += r * r * ((1 - b) * upper + b * lower);
  }
  volume[(z * side + y) * side + x] = sum / count;
}
