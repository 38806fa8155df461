// Sets an image up as the tuned winner wants it, with nothing of textune but the emitted header.
#include <cstdio>

#include "tuned.h"

int main() {
  constexpr int side = 64;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) {
    std::fputs("no OpenCL device\n", stderr);
    return 1;
  }
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_mem texels =
      clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(float) * side * side, nullptr, nullptr);

  const winner_source source = {texels, side, side};
  winner_image image;
  if (const cl_int error = winner_create(&image, &source, queue)) {
    std::fprintf(stderr, "winner_create failed with %d\n", error);
    return 1;
  }
  std::printf("block %dx%d\n", static_cast<int>(image.block[0]), static_cast<int>(image.block[1]));
  clFinish(queue);
  winner_destroy(&image);
}
