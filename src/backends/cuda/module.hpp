#pragma once

#include <map>
#include <optional>

#include "backends/cuda/stream.hpp"
#include "setup/device.hpp"

namespace textune::cuda {

class Module : public Program {
 public:
  /// `image` is a cubin or PTX.
  Module(Stream& stream, const std::string& image);

  /// Loads the kernel on first use.
  [[nodiscard]] CUfunction function(const std::string& entry) const;
  /// Queues the copies into the launch's `__constant__` arrays.
  void fill_constants(const Launch& launch) const;
  void launch(const Launch& launch) const;

 private:
  struct Kernel {
    CUfunction function = nullptr;
    /// The size of each parameter, if the driver reports them.
    std::optional<std::vector<std::size_t>> parameter_bytes;
  };
  [[nodiscard]] const Kernel& kernel(const std::string& entry) const;

  Stream& stream_;
  Owned<CUmodule> module_;
  mutable std::map<std::string, Kernel> kernels_;
};

}  // namespace textune::cuda
