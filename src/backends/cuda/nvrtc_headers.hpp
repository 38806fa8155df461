#pragma once

#include <filesystem>
#include <vector>

#include "backends/cuda/nvrtc.hpp"

namespace textune::cuda {

/// NVRTC has no headers, and can't read the system's. These stand for the ones that files of device
/// code usually include. `toolkit` lists the folders of CUDA's own headers, if any, and those are
/// used wherever NVRTC can take them.
Nvrtc::Headers nvrtc_headers(const std::vector<std::filesystem::path>& toolkit);

}  // namespace textune::cuda
