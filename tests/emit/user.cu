// A user's CUDA program around an emitted header.
#include "tuned.h"
// After the header, whose types it uses.
#include "scenario.h"

__global__ void sample_probes(tuned_view view, const float* probes, float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float* p = probes + 5 * i;
#ifdef USES_LOD
  const tuned_value v = tuned_sample_lod(view, p[0], p[1], p[2], (int)p[3], p[4]);
#else
  const tuned_value v = tuned_sample(view, p[0], p[1], p[2], (int)p[3]);
#endif
  for (unsigned c = 0; c < sizeof v.c / sizeof v.c[0]; ++c) values[4 * i + c] = v.c[c];
}

int main(int, char** words) {
  Scenario s(words);
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  void *texels, *probes, *values, *output;
  CHECK(cudaMalloc(&texels, s.texels.size()));
  CHECK(cudaMalloc(&probes, s.probes.size()));
  CHECK(cudaMalloc(&values, s.values.size()));
  CHECK(cudaMalloc(&output, s.output.size()));
  CHECK(cudaMemcpy(probes, s.probes.data(), s.probes.size(), cudaMemcpyHostToDevice));

  // The texels arrive after the image is made, so only an update can bring them in.
  s.source.data = texels;
  tuned_image image;
  CHECK(tuned_create(&image, &s.source, stream));
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaMemcpy(texels, s.texels.data(), s.texels.size(), cudaMemcpyHostToDevice));
  CHECK(tuned_update(&image, stream));

  sample_probes<<<(s.count + 127) / 128, 128, 0, stream>>>(image.view[0], (const float*)probes,
                                                           (float*)values, s.count);
  CHECK(cudaGetLastError());
  CHECK(tuned_run(&image, output, s.source.width, s.source.height, s.source.slices,
                  &image.choice.pattern, probes, stream));
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaMemcpy(s.values.data(), values, s.values.size(), cudaMemcpyDeviceToHost));
  CHECK(cudaMemcpy(s.output.data(), output, s.output.size(), cudaMemcpyDeviceToHost));
  s.finish(image);
  tuned_destroy(&image);
  return cudaGetLastError();
}
