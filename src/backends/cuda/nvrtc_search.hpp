#pragma once

#include <filesystem>
#include <vector>

namespace textune::cuda {

/// Where NVRTC may be, best first: existing files, and bare names for the loader's own search.
/// TEXTUNE_NVRTC, a file or a folder, replaces the search.
std::vector<std::filesystem::path> nvrtc_candidates();

/// Says in words where `nvrtc_candidates` looks, for a message.
std::string nvrtc_places();

/// The folders of headers that were installed with the NVRTC at `library`.
std::vector<std::filesystem::path> include_folders_near(const std::filesystem::path& library);

}  // namespace textune::cuda
