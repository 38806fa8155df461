#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string>
#include <string_view>

#include "model/error.hpp"

// Each function with the version that gave it the signature used here. Asking for one recent
// version throughout would hand back other signatures under the same names.
// clang-format off
#define TEXTUNE_CUDA_FUNCTIONS(X) \
  X(Array3DCreate, 3020) X(ArrayDestroy, 2000) X(CtxSetCurrent, 4000) X(DeviceGet, 2000) \
  X(DeviceGetAttribute, 2000) X(DeviceGetCount, 2000) X(DeviceGetName, 2000) \
  X(DeviceGetPCIBusId, 4010) X(DeviceGetTexture1DLinearMaxWidth, 11010) X(DeviceGetUuid, 11040) \
  X(DevicePrimaryCtxRelease, 11000) X(DevicePrimaryCtxRetain, 7000) X(DeviceTotalMem, 3020) \
  X(EventCreate, 2000) X(EventDestroy, 4000) X(EventElapsedTime, 2000) X(EventRecord, 2000) \
  X(CtxGetCurrent, 4000) X(FuncSetAttribute, 9000) X(StreamWaitEvent, 3020) \
  X(GetErrorName, 6000) X(GetErrorString, 6000) X(Init, 2000) X(LaunchKernel, 4000) \
  X(MemAlloc, 3020) X(MemFree, 3020) X(MemFreeHost, 2000) X(MemHostAlloc, 2020) \
  X(MemHostGetDevicePointer, 3020) X(Memcpy3DAsync, 3020) X(MemcpyDtoDAsync, 3020) \
  X(MemcpyDtoHAsync, 3020) X(MemcpyHtoDAsync, 3020) X(MemsetD8Async, 3020) \
  X(MipmappedArrayCreate, 5000) X(MipmappedArrayDestroy, 5000) X(MipmappedArrayGetLevel, 5000) \
  X(ModuleGetFunction, 2000) X(ModuleGetGlobal, 3020) X(ModuleLoadData, 2000) \
  X(ModuleUnload, 2000) X(StreamCreate, 2000) X(StreamDestroy, 4000) X(StreamSynchronize, 2000) \
  X(SurfObjectCreate, 5000) X(SurfObjectDestroy, 5000) X(TexObjectCreate, 5000) \
  X(TexObjectDestroy, 5000)
// clang-format on

namespace textune::cuda {

struct Driver {
#define TEXTUNE_DECLARE(name, since) PFN_cu##name##_v##since name = nullptr;
  TEXTUNE_CUDA_FUNCTIONS(TEXTUNE_DECLARE)
#undef TEXTUNE_DECLARE
  /// This function is null before CUDA 12.4.
  CUresult (*FuncGetParamInfo)(CUfunction, std::size_t, std::size_t*, std::size_t*) = nullptr;
  int version = 0;  ///< 12040 is CUDA 12.4.
};

/// The driver is too old or fails to load. Unlike a missing driver, that suggests that there is a
/// GPU, so the user is warned.
struct BadDriverError : UnavailableError {
  using UnavailableError::UnavailableError;
};

/// Loads the driver on first use. Throws UnavailableError.
const Driver& cu();

std::string version_text(int version);
std::string error_text(CUresult result);

/// Throws DeviceError unless `result` is success.
void check(CUresult result, std::string_view call);

}  // namespace textune::cuda
