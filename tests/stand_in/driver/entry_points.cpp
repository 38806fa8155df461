#include <cuda.h>

#include <map>
#include <string>

#include "stand_in/settings.hpp"

// Declared here too, since the earliest CUDA 12 headers lack it.
extern "C" CUresult cuFuncGetParamInfo(CUfunction func, size_t paramIndex, size_t* paramOffset,
                                       size_t* paramSize);

namespace {

/// With the version, from cudaTypedefs.h, since which the name means this signature.
struct EntryPoint {
  void* address;
  int since;
};

const std::map<std::string, EntryPoint>& entry_points() {
#define ENTRY(name, since)                             \
  {                                                    \
#name, { reinterpret_cast<void*>(&(name)), since } \
  }
  // clang-format off
  static const std::map<std::string, EntryPoint> table{
      ENTRY(cuArray3DCreate, 3020), ENTRY(cuArrayDestroy, 2000), ENTRY(cuCtxSetCurrent, 4000),
      ENTRY(cuDeviceGet, 2000), ENTRY(cuDeviceGetAttribute, 2000), ENTRY(cuDeviceGetCount, 2000),
      ENTRY(cuDeviceGetName, 2000), ENTRY(cuDeviceGetPCIBusId, 4010), ENTRY(cuDeviceGetUuid, 9020),
      ENTRY(cuDeviceGetTexture1DLinearMaxWidth, 11010), ENTRY(cuDevicePrimaryCtxRelease, 7000),
      ENTRY(cuDevicePrimaryCtxRetain, 7000), ENTRY(cuDeviceTotalMem, 3020),
      ENTRY(cuEventCreate, 2000), ENTRY(cuEventDestroy, 4000), ENTRY(cuEventElapsedTime, 2000),
      ENTRY(cuEventRecord, 2000), ENTRY(cuFuncGetParamInfo, 12040), ENTRY(cuGetErrorName, 6000),
      ENTRY(cuGetErrorString, 6000), ENTRY(cuInit, 2000), ENTRY(cuLaunchKernel, 4000),
      ENTRY(cuMemAlloc, 3020), ENTRY(cuMemFree, 3020), ENTRY(cuMemFreeHost, 2000),
      ENTRY(cuMemHostAlloc, 2020), ENTRY(cuMemHostGetDevicePointer, 3020),
      ENTRY(cuMemcpy3DAsync, 3020), ENTRY(cuMemcpyDtoDAsync, 3020), ENTRY(cuMemcpyDtoHAsync, 3020),
      ENTRY(cuMemcpyHtoDAsync, 3020), ENTRY(cuMemsetD8Async, 3020),
      ENTRY(cuMipmappedArrayCreate, 5000), ENTRY(cuMipmappedArrayDestroy, 5000),
      ENTRY(cuMipmappedArrayGetLevel, 5000), ENTRY(cuModuleGetFunction, 2000),
      ENTRY(cuModuleGetGlobal, 3020), ENTRY(cuModuleLoadData, 2000), ENTRY(cuModuleUnload, 2000),
      ENTRY(cuStreamCreate, 2000), ENTRY(cuStreamDestroy, 4000), ENTRY(cuStreamSynchronize, 2000),
      ENTRY(cuSurfObjectCreate, 5000), ENTRY(cuSurfObjectDestroy, 5000),
      ENTRY(cuCtxGetCurrent, 4000), ENTRY(cuFuncSetAttribute, 9000), ENTRY(cuStreamWaitEvent, 3020),
      ENTRY(cuTexObjectCreate, 5000), ENTRY(cuTexObjectDestroy, 5000)};
  // clang-format on
#undef ENTRY
  return table;
}

}  // namespace

// An earlier version would mean a legacy signature, which the stand-in doesn't have.
CUresult cuGetProcAddress(const char* symbol, void** pfn, int cudaVersion, cuuint64_t /*flags*/,
                          CUdriverProcAddressQueryResult* symbolStatus) {
  *pfn = nullptr;
  if (cudaVersion > stand_in::version_setting("DRIVER")) return CUDA_ERROR_INVALID_VALUE;
  const auto found = entry_points().find(symbol);
  if (found != entry_points().end() && cudaVersion >= found->second.since)
    *pfn = found->second.address;
  if (symbolStatus != nullptr) {
    *symbolStatus =
        *pfn == nullptr ? CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND : CU_GET_PROC_ADDRESS_SUCCESS;
  }
  return CUDA_SUCCESS;
}

// A real NVRTC looks for this in any driver that starts, and crashes where it is missing.
CUresult cuGetExportTable(const void** /*ppExportTable*/, const CUuuid* /*pExportTableId*/) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuGetErrorName(CUresult error, const char** pStr) {
#define NAMED(name) \
  { CUDA_ERROR_##name, "CUDA_ERROR_" #name }
  static const std::map<CUresult, const char*> names{NAMED(INVALID_VALUE),
                                                     NAMED(OUT_OF_MEMORY),
                                                     NAMED(NOT_INITIALIZED),
                                                     NAMED(NO_DEVICE),
                                                     NAMED(INVALID_DEVICE),
                                                     NAMED(INVALID_IMAGE),
                                                     NAMED(INVALID_CONTEXT),
                                                     NAMED(NO_BINARY_FOR_GPU),
                                                     NAMED(UNSUPPORTED_PTX_VERSION),
                                                     NAMED(INVALID_HANDLE),
                                                     NAMED(NOT_FOUND),
                                                     NAMED(NOT_READY),
                                                     NAMED(ILLEGAL_ADDRESS),
                                                     NAMED(MISALIGNED_ADDRESS),
                                                     NAMED(LAUNCH_FAILED),
                                                     NAMED(LAUNCH_OUT_OF_RESOURCES),
                                                     NAMED(SYSTEM_DRIVER_MISMATCH)};
#undef NAMED
  *pStr = names.contains(error) ? names.at(error) : nullptr;
  return *pStr == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}
