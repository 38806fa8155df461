#pragma once

#include <map>

#include "backends/opencl/platform.hpp"
#include "setup/device.hpp"

namespace textune::opencl {

class ClProgram : public Program {
 public:
  /// Compiles through the disk cache. Throws CompileError.
  ClProgram(const cl::Context& context, const ListedDevice& device, const std::string& source,
            const std::vector<std::string>& options);

  /// Sets the launch's arguments on its kernel, and returns that kernel.
  [[nodiscard]] const cl::Kernel& bind(const Launch& launch) const;

 private:
  cl::Program program_;
  mutable std::map<std::string, cl::Kernel> kernels_;
};

}  // namespace textune::opencl
