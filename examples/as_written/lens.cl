// Undoes a lens's barrel distortion. It is plain OpenCL, and knows nothing of textune.
__constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void undistort(__global float* out, int width, int height, float k,
                        __read_only image2d_t photo) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  const float u = (x + 0.5f) / width - 0.5f, v = (y + 0.5f) / height - 0.5f;
  const float scale = 1.0f + k * (u * u + v * v);
  out[y * width + x] = read_imagef(photo, smooth, (float2)(0.5f + scale * u, 0.5f + scale * v)).x;
}
