#pragma once

#include <nvrtc.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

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
  int version = 0;                 ///< Counted as the driver's is: 13000 is 13.0.
  std::vector<int> architectures;  ///< Ascending.

  /// Throws CompileError.
  [[nodiscard]] std::string run(const std::string& source, const std::vector<std::string>& options,
                                bool to_ptx) const;
};

/// The first that `suits`, or null. Libraries are loaded only as far as the search goes.
const Nvrtc* find_nvrtc(const std::function<bool(const Nvrtc&)>& suits);

/// What was looked for and what was found instead.
std::string nvrtc_search_report();

}  // namespace textune::cuda
