// A bilinear rotation by 30 degrees that both tuners compile as it stands. It reads a plain buffer,
// since Kernel Tuner's OpenCL back end takes no images; `image` is there for textune's calling
// convention alone.

FUNCTION int clamp_index(int i, int side) {
#if MIN_MAX
  return min(max(i, 0), side - 1);
#else
  return i < 0 ? 0 : (i >= side ? side - 1 : i);
#endif
}

FUNCTION int floor_index(float x) {
#if CAST_FLOOR
  const int i = (int)x;
  return i - (x < (float)i);
#else
  return (int)floor(x);
#endif
}

KERNEL void rotate_image(SOURCE(image), GLOBAL const float* in, GLOBAL float* out, int side) {
  const float centre = 0.5f * side;
  UNROLL for (int row = 0; row < ROWS; ++row) {
    UNROLL for (int column = 0; column < COLUMNS; ++column) {
      const int x = global_x() * COLUMNS + column, y = global_y() * ROWS + row;
      const float u = 0.8660254f * (x - centre) - 0.5f * (y - centre) + centre;
      const float v = 0.5f * (x - centre) + 0.8660254f * (y - centre) + centre;
      const int i = floor_index(u), j = floor_index(v);
      const int left = clamp_index(i, side), right = clamp_index(i + 1, side);
      const int top = clamp_index(j, side) * side, bottom = clamp_index(j + 1, side) * side;
      const float a = in[top + left] + (u - i) * (in[top + right] - in[top + left]);
      const float b = in[bottom + left] + (u - i) * (in[bottom + right] - in[bottom + left]);
      out[y * side + x] = a + (v - j) * (b - a);
    }
  }
}
