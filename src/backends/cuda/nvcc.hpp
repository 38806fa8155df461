#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "backends/cuda/machine_code.hpp"

namespace textune::cuda {

/// The toolkit's compiler, which takes the files that NVRTC can't: those that hold host code.
struct Nvcc {
  std::filesystem::path path;
  int version = 0;                 ///< It is written as the driver's version is: 13000 is 13.0.
  std::vector<int> architectures;  ///< The compute capabilities that it knows.

  /// Compiles the source's device code to a cubin or to PTX, without the cache. The options are
  /// those of `options_for_nvcc`. Throws CompileError, whose log names no temporary file.
  [[nodiscard]] MachineCode run(const std::string& source, const std::vector<std::string>& options,
                                int sm, bool to_ptx) const;
};

/// Returns the first nvcc that `suits` accepts, or null. `nvrtc` is the library that is in use,
/// since the best nvcc is the one that was installed with it.
const Nvcc* find_nvcc(const std::filesystem::path& nvrtc,
                      const std::function<bool(const Nvcc&)>& suits);

/// Says, for an error message, where nvcc was looked for and what was found instead.
std::string nvcc_search_report(const std::filesystem::path& nvrtc);

}  // namespace textune::cuda
