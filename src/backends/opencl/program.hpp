#pragma once

#include <map>

#include "backends/opencl/platform.hpp"
#include "setup/device.hpp"

namespace textune::opencl {

class ClProgram : public Program {
 public:
  /// Compiles through the disk cache. Throws CompileError.
  ClProgram(cl_context context, const ListedDevice& device, const std::string& source,
            const std::vector<std::string>& options);

  /// Sets the launch's arguments on its kernel, and returns that kernel.
  [[nodiscard]] cl_kernel bind(const Launch& launch) const;

 private:
  Handle<cl_program> program_;
  mutable std::map<std::string, Handle<cl_kernel>> kernels_;
};

}  // namespace textune::opencl
