#pragma once

#include <map>
#include <optional>

#include "backends/cuda/machine_code.hpp"
#include "backends/cuda/stream.hpp"
#include "setup/device.hpp"

namespace textune::cuda {

class Module : public Program {
 public:
  Module(Stream& stream, MachineCode code);

  /// Loads the kernel on first use.
  [[nodiscard]] CUfunction function(const std::string& entry) const;
  /// Queues the copies into the launch's `__constant__` variables.
  void fill_constants(const Launch& launch) const;
  void launch(const Launch& launch) const;
  [[nodiscard]] KernelFacts facts_of(const Launch& launch) const;

 private:
  struct Kernel {
    CUfunction function = nullptr;
    std::string symbol;
    /// The size of each parameter, if the driver reports them.
    std::optional<std::vector<std::size_t>> parameter_bytes;
    std::int64_t allowed_shared_bytes = 0;  ///< The most dynamic shared memory asked for so far.
  };
  struct Variable {
    CUdeviceptr address = 0;
    std::size_t size_bytes = 0;
  };
  /// These take C++ names, and refuse one that is missing or ambiguous.
  [[nodiscard]] Kernel& kernel(const std::string& entry) const;
  [[nodiscard]] const Variable& variable(const std::string& name) const;

  Stream& stream_;
  MachineCode code_;
  Owned<CUmodule> module_;
  mutable std::map<std::string, Kernel> kernels_;
  mutable std::map<std::string, Variable> variables_;
};

}  // namespace textune::cuda
