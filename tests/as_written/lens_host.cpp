// Runs the copy of lens.cl that tuned.h holds, on texels from a file, and writes its output.
#define CL_TARGET_OPENCL_VERSION 120
#include <cstdio>
#include <vector>

#include "tuned.h"

int main() {
  const int width = 64, height = 48;
  const float k = -0.3f;
  std::vector<float> values(width * height);
  const size_t bytes = values.size() * sizeof(float);
  if (std::fread(values.data(), bytes, 1, std::fopen("photo.raw", "rb")) != 1) return 1;

  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_mem photo = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr);
  cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);

  tuned_source source = {photo, width, height};
  tuned_image image;
  cl_kernel kernel;
  if (tuned_create(&image, &source, queue) || tuned_create_kernel(&image, &kernel)) return 2;
  clSetKernelArg(kernel, 0, sizeof out, &out);
  clSetKernelArg(kernel, 1, sizeof width, &width);
  clSetKernelArg(kernel, 2, sizeof height, &height);
  clSetKernelArg(kernel, 3, sizeof k, &k);
  const size_t threads[] = {width, height};
  const size_t block[] = {size_t(image.block[0]), size_t(image.block[1])};
  if (clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, threads, block, 0, nullptr, nullptr))
    return 3;
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr);
  tuned_destroy(&image);
  return std::fwrite(values.data(), bytes, 1, std::fopen("out.raw", "wb")) == 1 ? 0 : 4;
}
