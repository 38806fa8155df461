#pragma once

#include <array>
#include <string>

#include "model/kernel_facts.hpp"

namespace textune::cuda {

/// A compiled program.
struct MachineCode {
  std::string image;   ///< A cubin, or PTX.
  std::string report;  ///< What `ptxas -v` printed of a cubin.
  int sm = 0;

  /// The facts of the kernel with this symbol, when it is launched in such blocks. There are none
  /// where the report doesn't name the kernel.
  [[nodiscard]] KernelFacts facts_of(const std::string& symbol, const std::array<int, 3>& block,
                                     std::int64_t dynamic_shared_bytes) const;
  [[nodiscard]] bool reports_on(const std::string& symbol) const;
};

/// The option that makes both NVRTC and nvcc give the report.
constexpr auto report_option = "--ptxas-options=-v";

}  // namespace textune::cuda
