#include "backends/cuda/nvrtc_search.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace textune::cuda {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr std::array library_names{"libnvrtc.so.13", "libnvrtc.so.12"};

fs::path folder_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

/// The children of `folder` whose names start with `prefix`, last name first.
Paths starting_with(const fs::path& folder, std::string_view prefix) {
  Paths found;
  std::error_code ignored;
  for (const auto& child : fs::directory_iterator(folder, ignored)) {
    if (child.path().filename().string().starts_with(prefix)) found.push_back(child.path());
  }
  std::ranges::sort(found, std::greater{});
  return found;
}

void add_wheels(Paths& folders, const fs::path& site_packages) {
  folders.push_back(site_packages / "nvidia/cu13/lib");
  folders.push_back(site_packages / "nvidia/cuda_nvrtc/lib");
}

/// A toolkit, a virtual environment, a conda environment or an install prefix.
void add_prefix(Paths& folders, const fs::path& prefix) {
  if (prefix.empty()) return;
  folders.push_back(prefix / "lib64");
  folders.push_back(prefix / "lib");
  for (const auto& python : starting_with(prefix / "lib", "python3")) {
    add_wheels(folders, python / "site-packages");
  }
}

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
  if (const auto given = folder_in("TEXTUNE_NVRTC"); !given.empty()) {
    if (!fs::is_directory(given, ignored)) return {fs::absolute(given, ignored)};
    add_libraries(candidates, {given});
    return candidates;
  }
  const fs::path prefix = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  Paths chosen;
  add_wheels(chosen, prefix.parent_path());  // Installed by pip, as site-packages/textune/bin.
  add_prefix(chosen, prefix);
  add_prefix(chosen, prefix.parent_path() / ".venv");  // Built in a checkout, as build/bin.
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"}) {
    add_prefix(chosen, folder_in(variable));
  }
  add_libraries(candidates, chosen);
  candidates.insert(candidates.end(), library_names.begin(), library_names.end());
  Paths toolkits;
  for (const auto& toolkit : starting_with("/usr/local", "cuda")) add_prefix(toolkits, toolkit);
  add_prefix(toolkits, "/opt/cuda");
  add_libraries(candidates, toolkits);
  return candidates;
}

std::string nvrtc_places() {
  if (const auto given = folder_in("TEXTUNE_NVRTC"); !given.empty()) {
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
