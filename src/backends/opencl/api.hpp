#pragma once

// Only OpenCL 1.2 calls are made, and they report failures by status.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <string>
#include <string_view>

namespace textune::opencl {

/// Opens the ICD loader, which the first call of any OpenCL function does too. Returns its file, or
/// nothing where a preloaded library takes its place. Throws UnavailableError.
const std::string& load_api();

/// Throws DeviceError unless `status` is success.
void check(cl_int status, std::string_view call);
/// The same for a call that waits, where a failure belongs to a kernel that ran before it.
void check_wait(cl_int status, std::string_view call);

/// Constructs one of the bindings' objects, all of which take their status last.
template <class Object, class... Arguments>
Object create(std::string_view call, const Arguments&... arguments) {
  cl_int status = CL_SUCCESS;
  Object object(arguments..., &status);
  check(status, call);
  return object;
}

/// Runtimes pad their strings and logs with blanks.
inline std::string trimmed(std::string text) {
  return text.erase(text.find_last_not_of(std::string_view("\0 \n", 3)) + 1);
}

}  // namespace textune::opencl
