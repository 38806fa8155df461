// Makes the mistake that its argument names, and prints the error or the four values that result.
#include <cuda_runtime.h>

#include <string>

__constant__ float offsets[4];

__global__ void reverse_row(cudaTextureObject_t texture, float* out, bool waits) {
  __shared__ float row[4];
  row[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5f, 1.5f);
  if (waits) __syncthreads();
  out[threadIdx.x] = row[3 - threadIdx.x] + offsets[threadIdx.x];
}

__global__ void load_vector(const float* from, float* out) { *out = ((const float4*)from)->x; }

__global__ void fetch_element(cudaTextureObject_t texture, float* out) {
  *out = tex1Dfetch<float>(texture, 0);
}

int main(int, char** argv) {
  const std::string mistake = argv[1];
  float values[16] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4};
  const float tens[4] = {10, 20, 30, 40};
  float* texels = nullptr;
  float* out = nullptr;
  cudaMalloc(&texels, 512);
  cudaMalloc(&out, 512);
  cudaMemcpy(texels, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbolAsync(offsets, tens, sizeof tens, 0, cudaMemcpyHostToDevice);

  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {texels, cudaCreateChannelDesc<float>(), 4, 2, 32};
  cudaTextureDesc state = {};
  if (mistake == "unaligned-base") resource.res.pitch2D.devPtr = texels + 8;
  if (mistake == "unaligned-pitch") resource.res.pitch2D.pitchInBytes = 16;
  if (mistake == "three-channels")
    resource.res.pitch2D.desc = {8, 8, 8, 0, cudaChannelFormatKindUnsigned};
  if (mistake == "filtered-integers") resource.res.pitch2D.desc = cudaCreateChannelDesc<int>();
  if (mistake == "filtered-integers") state.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  if (cudaCreateTextureObject(&texture, &resource, &state, nullptr) == cudaSuccess) {
    reverse_row<<<1, mistake == "huge-block" ? 2048 : 4>>>(texture, out, mistake != "no-barrier");
  }
  if (mistake == "early-destroy") cudaDestroyTextureObject(texture);
  if (mistake == "wrong-geometry") fetch_element<<<1, 1>>>(texture, out);
  if (mistake == "misaligned-load") load_vector<<<1, 1>>>(texels + 1, out);
  if (mistake == "past-the-end") load_vector<<<1, 1>>>(texels + 128, out);
  if (mistake == "host-pointer") load_vector<<<1, 1>>>(values, out);
  if (mistake == "host-read") printf("%g\n", *out);

  cudaMemcpy(values, out, sizeof tens, cudaMemcpyDeviceToHost);
  if (const cudaError_t error = cudaGetLastError()) {
    printf("error %d: %s\n", error, cudaGetErrorString(error));
  } else {
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
  }
}
