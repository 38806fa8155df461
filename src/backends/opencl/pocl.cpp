#include "backends/opencl/pocl.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "backends/cache_size.hpp"
#include "setup/disk_cache.hpp"

namespace textune::opencl {
namespace {

void configure_pocl_threads() {
  const auto cores = std::ssize(allowed_cores());
  if (cores == sysconf(_SC_NPROCESSORS_ONLN)) {
    setenv("POCL_AFFINITY", "1", 0);  // Unpinned, short kernels take twice as long and drift.
  } else if (cores > 0) {
    // Pinning would leave the cores that taskset or a batch system gave to this process.
    for (const char* old_and_new : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) {
      setenv(old_and_new, std::to_string(cores).c_str(), 0);
    }
  }
}

/// Creates the folder. Empty where PoCL can write in it, and in the folders that it made there.
std::string why_unwritable(const std::filesystem::path& folder) {
  constexpr std::uintmax_t least_room_bytes = 4 << 20;
  if (folder.empty()) return "HOME is not set";
  const auto because = [](const std::filesystem::path& path, int error) {
    return fmt::format("{}: {}", path.string(), std::strerror(error));
  };
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return because(folder, error.value());
  if (access(folder.c_str(), W_OK | X_OK) != 0) return because(folder, errno);
  if (std::filesystem::space(folder, error).available < least_room_bytes)
    return because(folder, ENOSPC);
  for (const auto& bucket : children_of(folder)) {
    if (bucket.filename().string().size() == 2 && access(bucket.c_str(), W_OK | X_OK) != 0 &&
        errno != ENOENT) {
      return because(bucket, errno);
    }
  }
  return {};
}

/// Empty unless it is this user's alone, since what lies in it gets run.
std::filesystem::path private_temporary_folder() {
  std::error_code ignored;
  auto folder = std::filesystem::temp_directory_path(ignored);
  if (folder.empty()) return {};
  folder /= fmt::format("textune-cache-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat found {};
  const bool is_private = lstat(folder.c_str(), &found) == 0 && S_ISDIR(found.st_mode) &&
                          found.st_uid == geteuid() && (found.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  return is_private ? folder : "";
}

PoclCache choose_pocl_cache() {
  PoclCache cache;
  const auto try_folder = [&](const std::filesystem::path& folder) {
    const std::string obstacle = why_unwritable(folder);
    if (cache.obstacle.empty()) cache.obstacle = obstacle;
    if (!obstacle.empty()) return false;
    cache.folder = folder;
    setenv("POCL_CACHE_DIR", cache.folder.c_str(), 1);
    return true;
  };
  const char* given = std::getenv("POCL_CACHE_DIR");
  if (given != nullptr && *given != '\0' && try_folder(given)) return cache;
  if (try_folder(DiskCache::from_environment().runtime_folder())) return cache;
  if (const auto folder = private_temporary_folder(); !folder.empty()) {
    // The rest of the cache moves too, so that it is trimmed and the probes' findings are kept.
    setenv("TEXTUNE_CACHE_DIR", folder.c_str(), 1);
    try_folder(DiskCache::from_environment().runtime_folder());
  }
  return cache;
}

}  // namespace

const PoclCache& configure_pocl() {
  static const PoclCache cache = [] {
    configure_pocl_threads();
    return choose_pocl_cache();
  }();
  return cache;
}

}  // namespace textune::opencl
