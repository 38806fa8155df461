// Put before a whole CUDA program, host code and all, by stand-in-nvcc.
#pragma once

#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <tuple>

// The toolkit hides these from a host compiler; the rewriter has to see them.
#undef __global__
#undef __shared__
#undef __constant__
#undef __launch_bounds__
#define __CUDACC__
#define STAND_IN_HOSTED
#include "arithmetic.h"
#include "textures.h"

namespace stand_in {

static const bool has_machine = (stand_in_machine = &machine()) != nullptr;

template <class... Argument>
struct PendingLaunch {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
  std::tuple<Argument...> arguments;
};

/// `kernel<<<grid, block>>>(a, b)` is rewritten as `kernel | chevrons(grid, block)(a, b)`.
inline auto chevrons(dim3 grid, dim3 block, size_t shared_bytes = 0,
                     cudaStream_t stream = nullptr) {
  return [=](auto... arguments) {
    return PendingLaunch<decltype(arguments)...>{grid, block, shared_bytes, stream, {arguments...}};
  };
}

template <class... Parameter, class... Argument>
void operator|(void (*kernel)(Parameter...), const PendingLaunch<Argument...>& launch) {
  register_kernel("a template", describe(kernel));  // Any other is known already.
  std::tuple<Parameter...> converted(launch.arguments);
  std::apply(
      [&](auto&... parameter) {
        void* addresses[] = {&parameter..., nullptr};
        cudaLaunchKernel(reinterpret_cast<const void*>(kernel), launch.grid, launch.block,
                         addresses, launch.shared_bytes, launch.stream);
      },
      converted);
}

}  // namespace stand_in
