// Renders volume.npy through transfer.npy. Each input has the storage that won for it.
#include "tuned.h"
#ifdef __CUDACC__
#include "kernel.h"
#include "plain.h"
#endif

#include "gpu.hpp"

int main() {
  const Array density("volume.npy"), table("transfer.npy");
  const int side = density.shape[0], entries = table.shape[0];
  const std::vector<float> black(std::size_t{4} * side * side);
  Gpu gpu;
  Buffer volume = gpu.upload(density.values), transfer = gpu.upload(table.values);
  Buffer picture = gpu.upload(black), plain_picture = gpu.upload(black);

  const tuned_source sources[] = {{volume, side, side, side}, {transfer, entries}};
  tuned_image image;
  CHECK(tuned_create(&image, sources, gpu.stream));

  const Triple threads = {side, side / static_cast<int>(image.choice.parameter_RAYS), 1};
  const int block[3] = {16, 16, 1};
#ifdef __CUDACC__
  const auto tuned =
      gpu.launcher(raymarch, threads, image.block, image.view[0], image.view[1], picture, side);
  const auto by_hand =
      gpu.launcher(plain, {side, side, 1}, block, volume, transfer, entries, plain_picture, side);
#else
  cl_program program = nullptr;
  CHECK(tuned_build(&image, (read_text("kernel.h") + read_text("plain.h")).c_str(), nullptr,
                    &program));
  cl_kernel kernel = clCreateKernel(program, "raymarch", nullptr);
  cl_uint index = 0;
  CHECK(tuned_set_arguments(&image, kernel, &index));
  const auto tuned = gpu.launcher(kernel, index, threads, image.block, picture, side);
  const auto by_hand = gpu.launcher(clCreateKernel(program, "plain", nullptr), 0, {side, side, 1},
                                    block, volume, transfer, entries, plain_picture, side);
#endif
  const int status = report(gpu, tuned, picture, by_hand, plain_picture, black.size(), 0.01f);
  tuned_destroy(&image);
  return status;
}
