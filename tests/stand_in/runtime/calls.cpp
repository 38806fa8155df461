#include "stand_in/runtime/calls.hpp"

#include <dlfcn.h>

#include <fstream>
#include <sstream>
#include <utility>

#include "stand_in/driver/launch.hpp"
#include "stand_in/driver/memory.hpp"
#include "stand_in/driver/symbol_table.hpp"

namespace stand_in {
namespace {

cudaError_t last_error = cudaSuccess;

const SymbolTable& own_symbols() {
  static const SymbolTable table = [] {
    std::ostringstream elf;
    elf << std::ifstream("/proc/self/exe", std::ios::binary).rdbuf();
    return SymbolTable(elf.view(), dlopen(nullptr, RTLD_NOW));
  }();
  return table;
}

/// `<<<>>>` names a kernel by its description, and the API by its function.
const Kernel& kernel_at(const void* address) {
  for (const auto& [name, entry] : own_symbols().kernels) {
    if (address == entry.description || address == reinterpret_cast<void*>(entry.kernel.function))
      return entry.kernel;
  }
  throw Failure{static_cast<CUresult>(cudaErrorInvalidDeviceFunction), "not a kernel"};
}

std::optional<std::size_t>& allowed_shared_bytes_of(const Kernel& kernel) {
  static std::map<const Kernel*, std::optional<std::size_t>> limits;
  return limits[&kernel];
}

CUresult start_runtime() {
  CUcontext context = nullptr;
  if (const CUresult failed = cuInit(0)) return failed;
  cuDevicePrimaryCtxRetain(&context, 0);
  return cuCtxSetCurrent(context);
}

}  // namespace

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

cudaError_t cudaPeekAtLastError() { return last_error; }

// The runtime's names differ from the driver's, but say the same.
const char* cudaGetErrorName(cudaError_t error) {
  const char* name = nullptr;
  cuGetErrorName(static_cast<CUresult>(error), &name);
  return error == cudaSuccess ? "cudaSuccess" : name == nullptr ? "cudaErrorUnknown" : name;
}

cudaError_t cudaGetDeviceCount(int* count) {
  return runtime_call([&] { return cuDeviceGetCount(count); });
}

cudaError_t cudaSetDevice(int device) {
  return runtime_call([&] { return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return runtime_call(
      [&] { return cuDeviceGetAttribute(value, static_cast<CUdevice_attribute>(attr), device); });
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

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
  constexpr size_t step = 512;
  *pitch = (width + step - 1) / step * step;
  return cudaMalloc(devPtr, *pitch * height);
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
  return finished(cudaMemcpyAsync(dst, src, count, kind, nullptr));
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return runtime_call([&] {
    return with_context([&](Context& context) {
      for (const auto& [name, variable] : own_symbols().variables) {
        if (!variable.is_constant || variable.bytes.data() != symbol) continue;
        context.memory[device_address(symbol)] =
            std::make_shared<Allocation>(Allocation{Allocation::Kind::symbol, variable.bytes});
        *devPtr = variable.bytes.data();
        return;
      }
      throw Failure{static_cast<CUresult>(cudaErrorInvalidSymbol), "not a __constant__ variable"};
    });
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  void* start = nullptr;
  if (const cudaError_t failed = cudaGetSymbolAddress(&start, symbol)) return failed;
  return cudaMemcpyAsync(static_cast<char*>(start) + offset, src, count, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return finished(cudaMemcpyToSymbolAsync(symbol, src, count, offset, kind, nullptr));
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return runtime_call([&] {
    allowed_shared_bytes_of(kernel_at(func)) = allowed_shared_bytes(attr, value);
    return CUDA_SUCCESS;
  });
}

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
  return runtime_call([&] {
    return with_context([&](Context& context) {
      const Kernel& kernel = kernel_at(func);
      enqueue_launch(context, stream, kernel,
                     {{gridDim.x, gridDim.y, gridDim.z},
                      {blockDim.x, blockDim.y, blockDim.z},
                      sharedMem,
                      allowed_shared_bytes_of(kernel)},
                     args);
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
