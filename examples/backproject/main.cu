// Reconstructs views.npy with kernel.h, unchanged, behind the storage that won.
#include "tuned.h"
#ifdef __CUDACC__
#include "kernel.h"
#include "plain.h"
#endif

#include "gpu.hpp"

int main() {
  const Array scan("views.npy");
  const int count = scan.shape[0], side = scan.shape[1];
  const std::vector<float> empty(std::size_t{1} * side * side * side);
  Gpu gpu;
  Buffer views = gpu.upload(scan.values), matrices = gpu.upload(Array("matrices.npy").values);
  Buffer volume = gpu.upload(empty), plain_volume = gpu.upload(empty);

  const tuned_source source = {views, side, side, count};
  tuned_image image;
  CHECK(tuned_create(&image, &source, gpu.stream));

  const Triple threads = {side, side, side / static_cast<int>(image.choice.parameter_VOXELS)};
  const int block[3] = {16, 16, 1};
#ifdef __CUDACC__
  const auto tuned =
      gpu.launcher(backproject, threads, image.block, image.view[0], matrices, volume, side);
  const auto by_hand =
      gpu.launcher(plain, {side, side, side}, block, views, count, matrices, plain_volume, side);
#else
  cl_program program = nullptr;
  CHECK(tuned_build(&image, (read_text("kernel.h") + read_text("plain.h")).c_str(), nullptr,
                    &program));
  cl_kernel kernel = clCreateKernel(program, "backproject", nullptr);
  cl_uint index = 0;
  CHECK(tuned_set_arguments(&image, kernel, &index));
  const auto tuned = gpu.launcher(kernel, index, threads, image.block, matrices, volume, side);
  const auto by_hand =
      gpu.launcher(clCreateKernel(program, "plain", nullptr), 0, {side, side, side}, block, views,
                   count, matrices, plain_volume, side);
#endif
  const int status = report(gpu, tuned, volume, by_hand, plain_volume, empty.size(), 1.0f / 128);
  tuned_destroy(&image);
  return status;
}
