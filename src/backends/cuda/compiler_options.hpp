#pragma once

#include <string>
#include <vector>

// A user's options may be spelt for nvcc or for NVRTC, and either compiler may get the source.
namespace textune::cuda {

/// These write each option as one word, such as `-Ifolder` or `-maxrregcount=32`. They leave out
/// those that only the other compiler knows, and those that choose the architecture or the output.
std::vector<std::string> options_for_nvrtc(const std::vector<std::string>& options);
std::vector<std::string> options_for_nvcc(const std::vector<std::string>& options);

}  // namespace textune::cuda
