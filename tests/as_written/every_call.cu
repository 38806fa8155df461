// Makes each of CUDA's texture calls, some of them in helpers and templates.
#include <cuda.h>

template <class T>
__device__ T at_level(cudaTextureObject_t texture, float u, float v, float lod) {
  return tex2DLod<T>(texture, u, v, lod);
}

__device__ __noinline__ float from_either(bool first, cudaTextureObject_t a, CUtexObject b,
                                          float u) {
  return tex1D<float>(first ? a : b, u);
}

namespace calls {

__global__ void flat(cudaTextureObject_t buffer, float* out, const cudaTextureObject_t row,
                     cudaTextureObject_t other_row, cudaTextureObject_t plane, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float* to = out + 12 * (y * width + x);
  const float u = 0.071f * x - 0.1f, v = 0.093f * y + 0.013f * x;
  const short2 pair = tex1Dfetch<short2>(buffer, 3 * x + y - 4);
  const float4 four = tex2Dgather<float4>(plane, 1.3f * x - 1.0f, 0.9f * y, 1);
  float4 all;
  tex2D(&all, plane, 1.3f * x, 0.9f * y);
  const float values[] = {(float)pair.x,
                          (float)pair.y,
                          four.x,
                          four.y,
                          four.z,
                          four.w,
                          all.x,
                          all.y,
                          all.z,
                          all.w,
                          from_either(y % 2, row, other_row, u),
                          plane ? tex1D<float>(row, v) : -1.0f};
  for (int k = 0; k < 12; ++k) to[k] = values[k];
}

__global__ void deep(float* out, int width, cudaTextureObject_t rows, cudaTextureObject_t planes,
                     cudaTextureObject_t volume, cudaTextureObject_t cube,
                     cudaTextureObject_t cubes) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float* to = out + 6 * (y * width + x);
  const float u = 0.071f * x - 0.1f, v = 0.093f * y + 0.013f * x;
  to[0] = tex1DLayered<float>(rows, u, y - 1);
  to[1] = tex2DLayered<uchar4>(planes, x, y, x % 4).z;
  to[2] = tex3D<float2>(volume, u, v, u * v).y;
  to[3] = texCubemap<float>(cube, u - 0.37f, v - 0.41f, 0.23f);
  to[4] = texCubemapLayered<float>(cubes, -0.29f, u - 0.37f, v - 0.41f, x % 2);
  to[5] = tex2DLayered<int>(planes, x, y, 0);
}

__global__ void levels(float* out, int width, cudaTextureObject_t plane,
                       cudaTextureObject_t volume) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float* to = out + 4 * (y * width + x);
  const float u = 0.071f * x - 0.1f, v = 0.093f * y + 0.013f * x;
  to[0] = at_level<float>(plane, u, v, 0.3f * y);
  to[1] = tex2DGrad<float>(plane, u, v, make_float2(0.02f * x, 0), make_float2(0, 0.03f));
  to[2] = tex2D<float>(plane, u, v);
  to[3] = tex3DLod<float>(volume, u, v, 0.4f, 0.2f * x);
}

}  // namespace calls
