#pragma once

#include <nvrtc.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "backends/cuda/machine_code.hpp"

// clang-format off
#define TEXTUNE_NVRTC_FUNCTIONS(X) \
  X(CompileProgram) X(CreateProgram) X(DestroyProgram) X(GetCUBIN) X(GetCUBINSize) \
  X(GetErrorString) X(GetNumSupportedArchs) X(GetPTX) X(GetPTXSize) X(GetProgramLog) \
  X(GetProgramLogSize) X(GetSupportedArchs) X(Version)
// clang-format on

namespace textune::cuda {

struct Nvrtc {
#define TEXTUNE_DECLARE(name) decltype(&nvrtc##name) name = nullptr;
  TEXTUNE_NVRTC_FUNCTIONS(TEXTUNE_DECLARE)
#undef TEXTUNE_DECLARE
  std::filesystem::path path;
  int version = 0;                 ///< It is written as the driver's version is: 13000 is 13.0.
  std::vector<int> architectures;  ///< The compute capabilities that it knows, in ascending order.

  /// The text of files that need not be on disk, by the names under which they are included.
  using Headers = std::map<std::string, std::string>;

  /// Compiles the source to a cubin or to PTX, without the cache. The options must name the
  /// architecture `sm`. Throws CompileError.
  [[nodiscard]] MachineCode run(const std::string& source, const std::vector<std::string>& options,
                                int sm, bool to_ptx, const Headers& headers = {}) const;
};

/// Returns the first NVRTC that `suits` accepts, or null. No library after that one is loaded.
const Nvrtc* find_nvrtc(const std::function<bool(const Nvrtc&)>& suits);

/// Says, for an error message, where NVRTC was looked for and what was found instead.
std::string nvrtc_search_report();

}  // namespace textune::cuda
