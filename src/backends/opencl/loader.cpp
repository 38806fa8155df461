// The C++ bindings call OpenCL's functions by name, but the program has to start where there is no
// libOpenCL. So those names are defined here, and each finds its function on first use.

#include <fmt/format.h>

#include <cstdlib>

#include "backends/opencl/api.hpp"
#include "backends/opencl/pocl.hpp"
#include "backends/shared_library.hpp"
#include "model/error.hpp"

namespace textune::opencl {
namespace {

SharedLibrary open_loader() {
  const char* given = std::getenv("TEXTUNE_OPENCL");
  // Oclgrind and tracing layers work by being preloaded.
  decltype(&clGetPlatformIDs) preloaded = nullptr;
  if (given == nullptr && SharedLibrary::this_process().find("clGetPlatformIDs", preloaded)) {
    return SharedLibrary::this_process();
  }
  const std::string name = given == nullptr ? "libOpenCL.so.1" : given;
  std::string why_not;
  if (auto library = SharedLibrary::open(name, why_not)) return *library;
  if (!SharedLibrary::is_absent(name, why_not))
    throw UnavailableError("OpenCL: " + SharedLibrary::describe_failure(name, why_not));
  throw UnavailableError(fmt::format(
      "OpenCL: looked for {} ({}); install your GPU vendor's OpenCL driver, or PoCL for the CPU "
      "(apt install pocl-opencl-icd, or conda install pocl)",
      name, why_not));
}

const SharedLibrary& loader() {
  static const SharedLibrary library = open_loader();
  configure_pocl();
  return library;
}

template <const char* Name, class Result, class... Parameters>
Result forward_call(Parameters... arguments) {
  static const auto function = [] {
    Result (*found)(Parameters...) = nullptr;
    loader().require(Name, found);
    return found;
  }();
  return function(arguments...);
}

}  // namespace

const std::string& load_api() {
  static const std::string path =
      loader().path() == SharedLibrary::this_process().path() ? "" : std::string(loader().path());
  return path;
}

}  // namespace textune::opencl

// An indirect function gets the type of OpenCL's own declaration, with no parameter written out.
#define TEXTUNE_FORWARD(name)                              \
  constexpr char name_of_##name[] = "cl" #name;            \
  extern "C" decltype(&::cl##name) textune_find_##name() { \
    return textune::opencl::forward_call<name_of_##name>;  \
  }                                                        \
  extern "C" decltype(::cl##name) cl##name __attribute__((ifunc("textune_find_" #name)));

// clang-format off
TEXTUNE_FORWARD(BuildProgram) TEXTUNE_FORWARD(CreateBuffer) TEXTUNE_FORWARD(CreateCommandQueue)
TEXTUNE_FORWARD(CreateContext) TEXTUNE_FORWARD(CreateImage) TEXTUNE_FORWARD(CreateKernel)
TEXTUNE_FORWARD(CreateProgramWithBinary) TEXTUNE_FORWARD(CreateProgramWithSource)
TEXTUNE_FORWARD(CreateSampler) TEXTUNE_FORWARD(CreateSubBuffer) TEXTUNE_FORWARD(EnqueueCopyBuffer)
TEXTUNE_FORWARD(EnqueueCopyBufferRect) TEXTUNE_FORWARD(EnqueueCopyBufferToImage)
TEXTUNE_FORWARD(EnqueueCopyImageToBuffer) TEXTUNE_FORWARD(EnqueueWriteImage)
TEXTUNE_FORWARD(EnqueueFillBuffer) TEXTUNE_FORWARD(EnqueueNDRangeKernel)
TEXTUNE_FORWARD(EnqueueReadBuffer) TEXTUNE_FORWARD(EnqueueWriteBuffer) TEXTUNE_FORWARD(Finish)
TEXTUNE_FORWARD(GetContextInfo) TEXTUNE_FORWARD(GetDeviceIDs) TEXTUNE_FORWARD(GetDeviceInfo)
TEXTUNE_FORWARD(GetEventProfilingInfo) TEXTUNE_FORWARD(GetKernelInfo)
TEXTUNE_FORWARD(GetKernelWorkGroupInfo)
TEXTUNE_FORWARD(GetPlatformIDs) TEXTUNE_FORWARD(GetPlatformInfo)
TEXTUNE_FORWARD(GetProgramBuildInfo) TEXTUNE_FORWARD(GetProgramInfo)
TEXTUNE_FORWARD(GetSupportedImageFormats) TEXTUNE_FORWARD(SetKernelArg)
TEXTUNE_FORWARD(WaitForEvents) TEXTUNE_FORWARD(ReleaseCommandQueue) TEXTUNE_FORWARD(ReleaseContext)
TEXTUNE_FORWARD(ReleaseDevice) TEXTUNE_FORWARD(ReleaseEvent) TEXTUNE_FORWARD(ReleaseKernel)
TEXTUNE_FORWARD(ReleaseMemObject) TEXTUNE_FORWARD(ReleaseProgram) TEXTUNE_FORWARD(ReleaseSampler)
TEXTUNE_FORWARD(RetainCommandQueue) TEXTUNE_FORWARD(RetainContext) TEXTUNE_FORWARD(RetainDevice)
TEXTUNE_FORWARD(RetainEvent) TEXTUNE_FORWARD(RetainKernel) TEXTUNE_FORWARD(RetainMemObject)
TEXTUNE_FORWARD(RetainProgram) TEXTUNE_FORWARD(RetainSampler) TEXTUNE_FORWARD(GetMemObjectInfo)
    // clang-format on
