// Undoes a lens's barrel distortion. It is plain CUDA, and knows nothing of textune.
__global__ void undistort(float* out, int width, int height, float k, cudaTextureObject_t photo) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const float u = (x + 0.5f) / width - 0.5f, v = (y + 0.5f) / height - 0.5f;
  const float scale = 1.0f + k * (u * u + v * v);
  out[y * width + x] = tex2D<float>(photo, 0.5f + scale * u, 0.5f + scale * v);
}
