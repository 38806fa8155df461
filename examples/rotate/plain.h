// The rotation as one would write it by hand: bilinear, black outside. CUDA and OpenCL both take
// it.
#ifdef __CUDACC__
extern "C" __global__ void plain(const float* in, float* out, int width, int height, float cosine,
                                 float sine) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
#else
__kernel void plain(__global const float* in, __global float* out, int width, int height,
                    float cosine, float sine) {
  const int x = get_global_id(0), y = get_global_id(1);
#endif
  if (x >= width || y >= height) return;
  const float dx = x + 0.5f - 0.5f * width, dy = y + 0.5f - 0.5f * height;
  const float u = cosine * dx - sine * dy + 0.5f * width - 0.5f;
  const float v = sine * dx + cosine * dy + 0.5f * height - 0.5f;
  const int left = (int)floorf(u), top = (int)floorf(v);
  float sum[3] = {0.0f, 0.0f, 0.0f};
  for (int j = top; j <= top + 1; ++j) {
    for (int i = left; i <= left + 1; ++i) {
      if (i < 0 || j < 0 || i >= width || j >= height) continue;
      const float weight = (1.0f - fabsf(u - i)) * (1.0f - fabsf(v - j));
      for (int c = 0; c < 3; ++c) sum[c] += weight * in[3 * (j * width + i) + c];
    }
  }
  for (int c = 0; c < 3; ++c) out[3 * (y * width + x) + c] = sum[c];
}
