// The little that the examples need of CUDA (under nvcc) or OpenCL (under any other compiler).
// Include it after the emitted header.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#define CHECK(call)                                                        \
  if (const int failed = static_cast<int>(call)) {                         \
    std::fprintf(stderr, "%s:%d: error %d\n", __FILE__, __LINE__, failed); \
    std::exit(1);                                                          \
  }

using Triple = std::array<int, 3>;

inline std::string read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  CHECK(!file);
  return {std::istreambuf_iterator<char>(file), {}};
}

// A float32 .npy file of version 1, as make_data.py writes it.
struct Array {
  std::vector<int> shape;
  std::vector<float> values;

  explicit Array(const std::string& path) {
    const std::string bytes = read_text(path);
    const std::size_t start = bytes.find('\n', 10) + 1;
    for (std::size_t at = bytes.find('(', 10); bytes[at] != ')';
         at = bytes.find_first_of(",)", at + 1)) {
      if (const int side = std::atoi(&bytes[at + 1])) shape.push_back(side);
    }
    values.resize((bytes.size() - start) / sizeof(float));
    bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size() - start, start);
  }
};

#ifdef __CUDACC__
#include "gpu_cuda.hpp"
#else
#include "gpu_opencl.hpp"
#endif

// Checks the tuned kernel's output against the plain one's, and times the two in turn.
inline int report(Gpu& gpu, const std::function<void()>& tuned, Buffer tuned_out,
                  const std::function<void()>& plain, Buffer plain_out, std::size_t count,
                  float tolerance) {
  tuned();
  plain();
  const std::vector<float> got = gpu.download(tuned_out, count),
                           expected = gpu.download(plain_out, count);
  float difference = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const float error = std::abs(got[i] - expected[i]);
    if (error > difference || std::isnan(error)) difference = error;
  }
  const char* rounds_text = std::getenv("ROUNDS");
  const int rounds = rounds_text != nullptr ? std::atoi(rounds_text) : 21;
  std::vector<double> tuned_ms, plain_ms;
  for (int round = 0; round < rounds; ++round) {
    tuned_ms.push_back(gpu.time_ms(tuned));
    plain_ms.push_back(gpu.time_ms(plain));
  }
  std::sort(tuned_ms.begin(), tuned_ms.end());
  std::sort(plain_ms.begin(), plain_ms.end());
  std::printf("{\"tuned_ms\": %g, \"plain_ms\": %g, \"difference\": %g}\n", tuned_ms[rounds / 2],
              plain_ms[rounds / 2], difference);
  return difference <= tolerance ? 0 : 1;
}
