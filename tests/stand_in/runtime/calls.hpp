#pragma once

#include <cuda_runtime_api.h>

#include "stand_in/driver/context.hpp"

// As much of the CUDA runtime as programs that use an emitted header need, over the driver.
namespace stand_in {

/// Starts the driver on first use, and keeps a failure for cudaGetLastError.
cudaError_t runtime_call(const std::function<CUresult()>& body);

/// Waits for work that was just queued, unless queueing it failed.
inline cudaError_t finished(cudaError_t queued) {
  return queued == cudaSuccess ? cudaDeviceSynchronize() : queued;
}

inline CUdeviceptr device_address(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

}  // namespace stand_in
