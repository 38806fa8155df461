#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "stand_in/settings.hpp"

// Processes that are given the same folder in STAND_IN_USERS share a GPU, and can see each other.
namespace stand_in {

inline void note_gpu_user() {
  if (const std::string folder = setting("USERS"); !folder.empty())
    std::ofstream(folder + "/" + std::to_string(getpid())).close();
}

/// The other processes that have made a context and are still running.
inline std::set<unsigned> other_gpu_users() {
  std::set<unsigned> pids;
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(setting("USERS"), ignored)) {
    const std::string pid = file.path().filename();
    if (std::filesystem::exists("/proc/" + pid + "/exe", ignored)) pids.insert(std::stoi(pid));
  }
  pids.erase(getpid());
  return pids;
}

}  // namespace stand_in
