// Rotates picture.npy with the kernel that textune timed.
#include "tuned.h"
#ifdef __CUDACC__
#include "plain.h"
#endif

#include "gpu.hpp"

int main() {
  const Array picture("picture.npy");
  const int height = picture.shape[0], width = picture.shape[1];
  Gpu gpu;
  Buffer in = gpu.upload(picture.values);
  Buffer out = gpu.upload(picture.values), plain_out = gpu.upload(picture.values);

  const tuned_source source = {in, width, height};
  tuned_image image;
  CHECK(tuned_create(&image, &source, gpu.stream));
  // This is the matrix that was tuned. For another angle, change its fields.
  const tuned_pattern rotation = image.choice.pattern;
  const auto tuned = [&] {
    CHECK(tuned_run(&image, out, width, height, 1, &rotation, nullptr, gpu.stream));
  };

  const int block[3] = {16, 16, 1};
  const float angle = 3 * 3.14159265f / 180, cosine = std::cos(angle), sine = std::sin(angle);
#ifdef __CUDACC__
  const auto by_hand =
      gpu.launcher(plain, {width, height, 1}, block, in, plain_out, width, height, cosine, sine);
#else
  cl_program program = nullptr;
  CHECK(tuned_build(&image, read_text("plain.h").c_str(), nullptr, &program));
  const auto by_hand =
      gpu.launcher(clCreateKernel(program, "plain", nullptr), 0, {width, height, 1}, block, in,
                   plain_out, width, height, cosine, sine);
#endif
  // A hardware filter's 8-bit weights may be off by 1/128 of the step between two texels.
  const int status = report(gpu, tuned, out, by_hand, plain_out, picture.values.size(), 1.0f / 128);
  tuned_destroy(&image);
  return status;
}
