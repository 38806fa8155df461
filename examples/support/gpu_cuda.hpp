#pragma once

using Buffer = float*;

struct Gpu {
  cudaStream_t stream = nullptr;

  Gpu() { CHECK(cudaStreamCreate(&stream)); }

  Buffer upload(const std::vector<float>& values) {
    void* buffer = nullptr;
    CHECK(cudaMalloc(&buffer, values.size() * sizeof(float)));
    CHECK(cudaMemcpy(buffer, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
    return static_cast<Buffer>(buffer);
  }

  std::vector<float> download(Buffer buffer, std::size_t count) {
    std::vector<float> values(count);
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaMemcpy(values.data(), buffer, count * sizeof(float), cudaMemcpyDeviceToHost));
    return values;
  }

  double time_ms(const std::function<void()>& enqueue) {
    cudaEvent_t start, stop;
    float elapsed_ms = 0;
    CHECK(cudaEventCreate(&start) || cudaEventCreate(&stop) || cudaEventRecord(start, stream));
    enqueue();
    CHECK(cudaEventRecord(stop, stream) || cudaEventSynchronize(stop) ||
          cudaEventElapsedTime(&elapsed_ms, start, stop));
    CHECK(cudaEventDestroy(start) || cudaEventDestroy(stop));
    return elapsed_ms;
  }

  // A function that launches at least `threads` threads.
  template <class... Parameters, class... Arguments>
  std::function<void()> launcher(void (*kernel)(Parameters...), Triple threads, const int* block,
                                 Arguments... arguments) {
    const auto blocks = [&](int axis) { return (threads[axis] + block[axis] - 1) / block[axis]; };
    const dim3 grid(blocks(0), blocks(1), blocks(2)), shape(block[0], block[1], block[2]);
    return [=, queue = stream] {
      kernel<<<grid, shape, 0, queue>>>(arguments...);
      CHECK(cudaGetLastError());
    };
  }
};
