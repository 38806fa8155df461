#pragma once

// Only OpenCL 1.2 calls are made; the newer headers name a few optional formats and queries.
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

// The C++ bindings would link libOpenCL, and the program has to start without it.
// clang-format off
#define TEXTUNE_OPENCL_FUNCTIONS(X) \
  X(BuildProgram) X(CreateBuffer) X(CreateCommandQueue) X(CreateContext) X(CreateImage) \
  X(CreateKernel) X(CreateProgramWithBinary) X(CreateProgramWithSource) X(CreateSampler) \
  X(CreateSubBuffer) X(EnqueueCopyBuffer) X(EnqueueCopyBufferRect) X(EnqueueCopyBufferToImage) \
  X(EnqueueFillBuffer) X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueWriteBuffer) \
  X(Finish) X(GetDeviceIDs) X(GetDeviceInfo) X(GetEventProfilingInfo) X(GetKernelInfo) \
  X(GetPlatformIDs) X(GetPlatformInfo) X(GetProgramBuildInfo) X(GetProgramInfo) \
  X(GetSupportedImageFormats) X(ReleaseCommandQueue) X(ReleaseContext) X(ReleaseEvent) \
  X(ReleaseKernel) X(ReleaseMemObject) X(ReleaseProgram) X(ReleaseSampler) X(RetainMemObject) \
  X(SetKernelArg) X(WaitForEvents)
// clang-format on

namespace textune::opencl {

struct Api {
#define TEXTUNE_DECLARE(name) decltype(&cl##name) name = nullptr;
  TEXTUNE_OPENCL_FUNCTIONS(TEXTUNE_DECLARE)
#undef TEXTUNE_DECLARE
  std::string loader;  ///< The library's file; empty where a preloaded one takes its place.
};

/// Loads the ICD loader on first use. Throws UnavailableError.
const Api& cl();

/// Throws DeviceError unless `status` is success.
void check(cl_int status, std::string_view call);
/// The same for a call that waits, where a failure belongs to a kernel that ran before it.
void check_wait(cl_int status, std::string_view call);

struct Release {
  void operator()(cl_context object) const { cl().ReleaseContext(object); }
  void operator()(cl_command_queue object) const { cl().ReleaseCommandQueue(object); }
  void operator()(cl_mem object) const { cl().ReleaseMemObject(object); }
  void operator()(cl_sampler object) const { cl().ReleaseSampler(object); }
  void operator()(cl_program object) const { cl().ReleaseProgram(object); }
  void operator()(cl_kernel object) const { cl().ReleaseKernel(object); }
  void operator()(cl_event object) const { cl().ReleaseEvent(object); }
};
template <class Object>
using Handle = std::unique_ptr<std::remove_pointer_t<Object>, Release>;

/// Calls a clCreate function, all of which take their status last.
template <class Object, class... Parameters, class... Arguments>
Handle<Object> create(std::string_view call, Object (*function)(Parameters...),
                      Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Handle<Object> object(function(arguments..., &status));
  check(status, call);
  return object;
}

/// Calls a clGet...Info function for a string. Empty where the runtime doesn't know the query.
template <class Function, class... Subject>
std::string query_text(Function function, Subject... subject) {
  std::size_t size = 0;
  if (function(subject..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  function(subject..., size, text.data(), nullptr);
  return text.erase(text.find_last_not_of(std::string_view("\0 \n", 3)) + 1);
}

/// The same for a plain value. Zero where the runtime doesn't know the query.
template <class Value, class Function, class... Subject>
Value query(Function function, Subject... subject) {
  Value value{};
  return function(subject..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

}  // namespace textune::opencl
