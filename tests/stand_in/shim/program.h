// Put before a file that may hold host code, by both of the stand-in's nvccs.
#pragma once

#include <assert.h>
#include <cuda_runtime.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The toolkit hides these from a host compiler; the rewriter has to see them.
#undef __global__
#undef __shared__
#undef __constant__
#undef __launch_bounds__
#define __CUDACC__
#define __NVCC__
#define __noinline__
#define STAND_IN_HOSTED
#include "arithmetic.h"
#include "intrinsics.h"
#include "textures.h"
#include "warp.h"

// The toolkit hides these overloads too.
// clang-format off
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t size, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void*)&symbol, from, size, offset, kind, stream);
}
template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)&symbol, from, size, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void*)&symbol, size, offset, kind);
}
template <class T>
cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  return cudaGetSymbolAddress(address, (const void*)&symbol);
}
template <class T>
cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class T>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
template <class T>
cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig((const void*)kernel, preference);
}
// clang-format on

namespace stand_in {

static const bool has_machine = (stand_in_machine = &machine()) != nullptr;

struct Chevrons {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};
// One launch's arguments may call a function that makes another.
static Chevrons pending[16];
static int pending_count = 0;

/// `kernel<<<grid, block>>>(a, b)` is rewritten as `chevrons(grid, block), kernel(a, b)`. A kernel
/// that the host calls then passes its arguments to `launch`, and returns.
inline void chevrons(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  pending[pending_count++] = {grid, block, shared_bytes, stream};
}

template <class... Parameter>
void launch(const Kernel& kernel, Parameter&... parameter) {
  assert(pending_count > 0 && "a kernel was called without <<<>>>");
  const Chevrons shape = pending[--pending_count];
  void* addresses[] = {(void*)__builtin_addressof(parameter)..., nullptr};
  cudaLaunchKernel((const void*)&kernel, shape.grid, shape.block, addresses, shape.shared_bytes,
                   shape.stream);
}

}  // namespace stand_in
