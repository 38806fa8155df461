#include "backends/cuda/nvrtc_search.hpp"

#include <array>

#include "backends/search_paths.hpp"

namespace textune::cuda {
namespace {

namespace fs = std::filesystem;

constexpr std::array library_names{"libnvrtc.so.13", "libnvrtc.so.12"};

void add_libraries(Paths& candidates, const Paths& folders) {
  for (const auto& folder : folders) {
    for (const char* name : library_names) {
      std::error_code ignored;
      if (fs::exists(folder / name, ignored)) candidates.push_back(folder / name);
    }
  }
}

}  // namespace

Paths nvrtc_candidates() {
  Paths candidates;
  std::error_code ignored;
  if (const auto given = path_in("TEXTUNE_NVRTC"); !given.empty()) {
    if (!fs::is_directory(given, ignored)) return {fs::absolute(given, ignored)};
    add_libraries(candidates, {given});
    return candidates;
  }
  const Paths wheels{"nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"};
  add_libraries(candidates, chosen_library_folders(wheels, {"CUDA_HOME", "CUDA_PATH"}));
  candidates.insert(candidates.end(), library_names.begin(), library_names.end());
  for (const auto& toolkit : starting_with("/usr/local", "cuda"))
    add_libraries(candidates, library_folders(toolkit, wheels));
  add_libraries(candidates, library_folders("/opt/cuda", wheels));
  return candidates;
}

std::string nvrtc_places() {
  if (const auto given = path_in("TEXTUNE_NVRTC"); !given.empty()) {
    return "at " + given.string() + " (TEXTUNE_NVRTC)";
  }
  return "beside the program, in VIRTUAL_ENV, CONDA_PREFIX, CUDA_HOME and CUDA_PATH, on the "
         "library path, and in /usr/local/cuda* and /opt/cuda";
}

Paths include_folders_near(const fs::path& library) {
  const fs::path prefix = library.parent_path().parent_path();
  Paths folders;
  for (const auto& folder :
       {prefix / "include", prefix / "include/cccl", prefix.parent_path() / "cuda_runtime/include",
        prefix.parent_path() / "cuda_cccl/include"}) {
    std::error_code ignored;
    if (fs::exists(folder / "cuda_fp16.h", ignored) || fs::exists(folder / "cuda/std", ignored)) {
      folders.push_back(folder);
    }
  }
  return folders;
}

}  // namespace textune::cuda
