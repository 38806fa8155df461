// Runs the unchanged kernel on the winner, and beside it another kernel on a real texture.
// Build it after: textune tune cuda.json -o results.json && textune emit results.json -o tuned.cuh
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// clang-format off
#include "tuned.cuh"
#include "lens.cu"
#include "tuned_end.cuh"

namespace untouched {
#include "lens.cu"
}
// clang-format on

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(1);
}

static cudaTextureObject_t real_texture(float* texels, int width, int height) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {texels, cudaCreateChannelDesc<float>(), size_t(width), size_t(height),
                          width * sizeof(float)};
  cudaTextureDesc state = {};
  state.addressMode[0] = state.addressMode[1] = cudaAddressModeClamp;
  state.filterMode = cudaFilterModeLinear;
  state.normalizedCoords = 1;
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &state, nullptr));
  return texture;
}

int main() {
  const int width = 96, height = 50, count = width * height;
  std::vector<float> host(2 * count);
  for (int i = 0; i < count; ++i)
    host[i] = std::sin(0.2f * (i % width)) * std::cos(0.3f * (i / width));
  float *photo = nullptr, *out = nullptr;
  check(cudaMalloc((void**)&photo, count * sizeof(float)));
  check(cudaMalloc((void**)&out, 2 * count * sizeof(float)));
  check(cudaMemcpy(photo, host.data(), count * sizeof(float), cudaMemcpyHostToDevice));

  const tuned_source source = {photo, width, height};
  tuned_image image;
  check(tuned_create(&image, &source, nullptr));
  const dim3 block(image.block[0], image.block[1]);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  undistort<<<grid, block>>>(out, width, height, -0.3f, image.texture[0]);

  const cudaTextureObject_t texture = real_texture(photo, width, height);
  untouched::undistort<<<grid, block>>>(out + count, width, height, -0.3f, texture);

  check(cudaMemcpy(host.data(), out, 2 * count * sizeof(float), cudaMemcpyDeviceToHost));
  tuned_destroy(&image);
  float difference = 0;
  for (int i = 0; i < count; ++i) {
    const float apart = std::fabs(host[i] - host[count + i]);
    if (!(apart <= difference)) difference = apart;
  }
  std::printf("%g\n", difference);
  return difference < 0.01f ? 0 : 1;
}
