// Launches kernels in the ways that people write them. Its argument names a case, and it prints the
// value that results, or the error.
#include <iostream>
#include <string>

#define DECLARE(name) __global__ void name(float* __restrict__ out, const int, float value = 3)
DECLARE(declared_first);

template <class T>
struct SharedMemory {
  __device__ operator T*() {
    extern __shared__ int memory[];
    return (T*)memory;
  }
};

struct Pair {
  float a, b;
};
namespace detail {
static __constant__ Pair weights;
}

namespace filters {
template <class T, bool adds = (1 > 0)>
static __global__ void __launch_bounds__(64) deduced(T* out, Pair pair, int cell) {
  T* cells = SharedMemory<T>();
  cells[cell] = pair.b;
  __syncthreads();
  *out = cells[cell] + adds * detail::weights.b;
}
}  // namespace filters

__global__ void paint(cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode) {
  surf2Dwrite(5.0f, surface, 4 * x, 1, mode);
}

__global__ void wait_for_absent_lane() {
  if (threadIdx.x == 0) __syncwarp();
  __syncthreads();
}

/// Writes to a surface of 2x2 zeros, and returns its last texel.
float painted(int x, cudaSurfaceBoundaryMode mode) {
  float texels[4] = {};
  const auto format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaArray_t& array = resource.res.array.array;
  cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore);
  cudaMemcpy2DToArray(array, 0, 0, texels, 8, 8, 2, cudaMemcpyHostToDevice);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &resource);
  paint<<<1, 1>>>(surface, x, mode);
  cudaMemcpy2DFromArray(texels, 8, array, 0, 0, 8, 2, cudaMemcpyDeviceToHost);
  return texels[3];
}

int main(int, char** argv) {
  const std::string name = argv[1];
  float* out = nullptr;
  cudaMalloc(&out, sizeof(float));
  cudaMemcpyToSymbol(detail::weights, new Pair{10, 20}, sizeof(Pair));
  dim3 gridDim(1), blockDim(2);
  // clang-format off
  if (name == "declared-first") declared_first<<<1, 8 >> 3>>>(out, 0);
  if (name == "deduced") filters::deduced << <gridDim, blockDim, 12 >> > (out, {1, 2}, 2);
  // clang-format on
  if (name == "into-the-padding") filters::deduced<<<1, 1, 12>>>(out, {1, 2}, 3);
  if (name == "past-the-end") filters::deduced<<<1, 1, 12>>>(out, {1, 2}, 4);
  if (name == "opted-in") {
    cudaFuncSetAttribute(filters::deduced<float>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         60000);
  }
  if (name == "opted-in" || name == "not-opted-in")
    filters::deduced<float><<<1, 1, 60000>>>(out, {1, 4}, 14999);
  if (name == "absent-lane") wait_for_absent_lane<<<1, 2>>>();
  float value = 0;
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  if (name == "surface") value = painted(1, cudaBoundaryModeTrap);
  if (name == "surface-clamp") value = painted(9, cudaBoundaryModeClamp);
  if (name == "surface-zero") value = painted(2, cudaBoundaryModeZero);
  if (name == "surface-trap") value = painted(2, cudaBoundaryModeTrap);
  if (const cudaError_t error = cudaGetLastError()) {
    std::cout << "error " << error << '\n';
  } else {
    std::cout << value << '\n';
  }
}

__global__ void declared_first(float* __restrict__ out, const int, float value) { *out = value; }
