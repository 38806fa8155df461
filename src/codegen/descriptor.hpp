#pragma once

#include <array>
#include <cstdint>

#include "model/problem.hpp"
#include "space/memory_plan.hpp"

// The host's side of kernels/sampling/descriptor.h, field for field.
namespace textune {

struct KernelLevel {
  std::int64_t offset = 0;
  std::array<std::int64_t, 3> stride{};
  std::int64_t piece_stride = 0;
  std::array<std::int32_t, 3> size{};
  std::int32_t number = 0;
  std::array<float, 3> to_texels{};
  std::array<float, 3> inverse_size{};
  std::array<float, 3> inverse_period{};
  float unused = 0;
};
static_assert(sizeof(KernelLevel) == 96);

struct KernelDescriptor {
  KernelLevel base;
  std::int32_t levels = 1;
  float scale = 1;
  float bias = 0;
  float inverse_scale = 1;
};

/// Level `number` of the input, lying at `layout` and read in loads of `unit_bytes`.
KernelLevel kernel_level(const Input& input, const SourceLayout& layout, int unit_bytes,
                         int number);

}  // namespace textune
