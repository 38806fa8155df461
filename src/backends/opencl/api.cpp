#include "backends/opencl/api.hpp"

#include <fmt/format.h>

#include <map>

#include "setup/device.hpp"

namespace textune::opencl {
namespace {

struct ErrorMeaning {
  std::string_view text;
  DeviceError::Kind kind = DeviceError::Kind::refused;
};

ErrorMeaning meaning_of(cl_int status) {
  using enum DeviceError::Kind;
  static const std::map<cl_int, ErrorMeaning> meanings{
      {CL_DEVICE_NOT_AVAILABLE, {"the device is not available", fault}},
      {CL_COMPILER_NOT_AVAILABLE, {"the runtime has no compiler"}},
      {CL_MEM_OBJECT_ALLOCATION_FAILURE, {"out of device memory", out_of_memory}},
      {CL_OUT_OF_RESOURCES, {"out of device resources"}},
      {CL_OUT_OF_HOST_MEMORY, {"out of host memory", out_of_memory}},
      {CL_IMAGE_FORMAT_NOT_SUPPORTED, {"the image format is not supported"}},
      {CL_MISALIGNED_SUB_BUFFER_OFFSET, {"the offset is not aligned"}},
      {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, {"a queued command failed", fault}},
      {CL_INVALID_VALUE, {"a size, offset or pitch is out of range"}},
      {CL_INVALID_COMMAND_QUEUE, {"the queue was lost", fault}},
      {CL_INVALID_MEM_OBJECT, {"an argument is not the buffer or image expected"}},
      {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, {"the image's format or pitch is not allowed"}},
      {CL_INVALID_IMAGE_SIZE, {"the image is too large"}},
      {CL_INVALID_KERNEL_NAME, {"the program has no such kernel"}},
      {CL_INVALID_ARG_VALUE, {"an argument is of the wrong kind"}},
      {CL_INVALID_ARG_SIZE, {"an argument is of the wrong size"}},
      {CL_INVALID_WORK_GROUP_SIZE, {"the block is too large for this kernel"}},
      {CL_INVALID_WORK_ITEM_SIZE, {"a side of the block is too long"}},
      {CL_INVALID_OPERATION, {"the device doesn't support this"}},
      {CL_INVALID_BUFFER_SIZE, {"larger than the device's largest allocation", out_of_memory}},
      {CL_INVALID_GLOBAL_WORK_SIZE, {"the grid is empty or too large"}},
      {CL_INVALID_IMAGE_DESCRIPTOR, {"the image's shape is not allowed"}},
  };
  const auto found = meanings.find(status);
  return found == meanings.end() ? ErrorMeaning{"failed"} : found->second;
}

}  // namespace

void check(cl_int status, std::string_view call) {
  if (status == CL_SUCCESS) return;
  const auto [text, kind] = meaning_of(status);
  throw DeviceError(kind, fmt::format("{}: {} (OpenCL error {})", call, text, status));
}

void check_wait(cl_int status, std::string_view call) {
  try {
    check(status, call);
  } catch (DeviceError& error) {
    if (error.kind == DeviceError::Kind::refused && status != CL_INVALID_VALUE) {
      error.kind = DeviceError::Kind::fault;
    }
    throw;
  }
}

}  // namespace textune::opencl
