#pragma once

#include <chrono>

using Buffer = cl_mem;

struct Gpu {
  cl_context context = nullptr;
  cl_command_queue stream = nullptr;

  Gpu() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    CHECK(clGetPlatformIDs(1, &platform, nullptr));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    stream = clCreateCommandQueue(context, device, 0, nullptr);
    CHECK(stream == nullptr);
  }

  Buffer upload(std::vector<float> values) {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float),
                          values.data(), nullptr);
  }

  std::vector<float> download(Buffer buffer, std::size_t count) {
    std::vector<float> values(count);
    CHECK(clEnqueueReadBuffer(stream, buffer, CL_TRUE, 0, count * sizeof(float), values.data(), 0,
                              nullptr, nullptr));
    return values;
  }

  double time_ms(const std::function<void()>& enqueue) {
    CHECK(clFinish(stream));
    const auto start = std::chrono::steady_clock::now();
    enqueue();
    CHECK(clFinish(stream));
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  }

  // A function that launches at least `threads` threads. The arguments start at `index`.
  template <class... Arguments>
  std::function<void()> launcher(cl_kernel kernel, cl_uint index, Triple threads, const int* block,
                                 Arguments... arguments) {
    CHECK((clSetKernelArg(kernel, index++, sizeof(Arguments), &arguments) || ...));
    std::array<std::size_t, 3> whole{}, group{};
    for (int axis = 0; axis < 3; ++axis) {
      group[axis] = block[axis];
      whole[axis] = (threads[axis] + group[axis] - 1) / group[axis] * group[axis];
    }
    return [=, queue = stream] {
      CHECK(clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, whole.data(), group.data(), 0,
                                   nullptr, nullptr));
    };
  }
};
