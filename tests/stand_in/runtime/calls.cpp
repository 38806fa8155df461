#include "stand_in/runtime/calls.hpp"

#include <utility>

#include "stand_in/driver/launch.hpp"
#include "stand_in/driver/memory.hpp"

namespace stand_in {
namespace {

cudaError_t last_error = cudaSuccess;

std::map<const void*, std::pair<std::string, Kernel>>& registered_kernels() {
  static std::map<const void*, std::pair<std::string, Kernel>> kernels;
  return kernels;
}

std::map<const void*, std::span<std::byte>>& registered_symbols() {
  static std::map<const void*, std::span<std::byte>> symbols;
  return symbols;
}

CUresult start_runtime() {
  CUcontext context = nullptr;
  if (const CUresult failed = cuInit(0)) return failed;
  cuDevicePrimaryCtxRetain(&context, 0);
  return cuCtxSetCurrent(context);
}

}  // namespace

bool register_kernel(const char* name, const Kernel& kernel) {
  return registered_kernels()
      .try_emplace(reinterpret_cast<const void*>(kernel.function), name, kernel)
      .second;
}

bool register_symbol(const void* start, unsigned long size) {
  return registered_symbols()
      .try_emplace(start, static_cast<std::byte*>(const_cast<void*>(start)), size)
      .second;
}

// The two APIs give the same numbers to the errors that they share.
cudaError_t runtime_call(const std::function<CUresult()>& body) {
  static const CUresult started = start_runtime();
  CUresult result = started;
  try {
    if (result == CUDA_SUCCESS) result = body();
  } catch (const Failure& failure) {
    result = with_driver([&] { throw Failure(failure); });
  }
  if (result != CUDA_SUCCESS) last_error = static_cast<cudaError_t>(result);
  return static_cast<cudaError_t>(result);
}

}  // namespace stand_in

using namespace stand_in;

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char* cudaGetErrorString(cudaError_t error) {
  const char* text = "no error";
  if (error != cudaSuccess) cuGetErrorString(static_cast<CUresult>(error), &text);
  return text;
}

cudaError_t cudaGetDevice(int* device) {
  return runtime_call([&] { return cuDeviceGet(device, 0); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return runtime_call([&] {
    *prop = {};
    prop->major = compute_capability() / 10;
    prop->minor = compute_capability() % 10;
    return cuDeviceGetName(prop->name, sizeof prop->name, device);
  });
}

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return runtime_call([&] { return cuMemAlloc(reinterpret_cast<CUdeviceptr*>(devPtr), size); });
}

cudaError_t cudaFree(void* devPtr) {
  return runtime_call(
      [&] { return devPtr == nullptr ? CUDA_SUCCESS : cuMemFree(device_address(devPtr)); });
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return runtime_call(
      [&] { return cuMemsetD8Async(device_address(devPtr), value, count, nullptr); });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return runtime_call([&] {
    if (kind == cudaMemcpyHostToDevice)
      return cuMemcpyHtoDAsync(device_address(dst), src, count, stream);
    if (kind == cudaMemcpyDeviceToHost)
      return cuMemcpyDtoHAsync(dst, device_address(src), count, stream);
    require(kind == cudaMemcpyDeviceToDevice, "the stand-in needs a copy's direction");
    return cuMemcpyDtoDAsync(device_address(dst), device_address(src), count, stream);
  });
}

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  const cudaError_t queued = cudaMemcpyAsync(dst, src, count, kind, nullptr);
  return queued == cudaSuccess ? cudaDeviceSynchronize() : queued;
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  const cudaError_t found = runtime_call([&] {
    return with_context([&](Context& context) {
      require(registered_symbols().contains(symbol), "not a __constant__ variable",
              static_cast<CUresult>(cudaErrorInvalidSymbol));
      context.memory[device_address(symbol)] = std::make_shared<Allocation>(
          Allocation{Allocation::Kind::symbol, registered_symbols().at(symbol)});
    });
  });
  if (found != cudaSuccess) return found;
  return cudaMemcpyAsync(static_cast<char*>(const_cast<void*>(symbol)) + offset, src, count, kind,
                         stream);
}

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
  return runtime_call([&] {
    return with_context([&](Context& context) {
      require(registered_kernels().contains(func), "not a kernel",
              static_cast<CUresult>(cudaErrorInvalidDeviceFunction));
      require(sharedMem == 0, "the stand-in has no dynamic shared memory");
      const auto& [name, kernel] = registered_kernels().at(func);
      enqueue_launch(context, stream, name, kernel, {gridDim.x, gridDim.y, gridDim.z},
                     {blockDim.x, blockDim.y, blockDim.z}, args);
    });
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  return runtime_call([&] { return cuStreamCreate(pStream, 0); });
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return runtime_call([&] { return cuStreamDestroy(stream); });
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return runtime_call([&] { return cuStreamSynchronize(stream); });
}
cudaError_t cudaDeviceSynchronize() { return cudaStreamSynchronize(nullptr); }
cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return runtime_call([&] { return cuEventCreate(event, 0); });
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return runtime_call([&] { return cuEventDestroy(event); });
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return runtime_call([&] { return cuEventRecord(event, stream); });
}
cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) { return cudaDeviceSynchronize(); }
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return runtime_call([&] { return cuEventElapsedTime(ms, start, end); });
}
