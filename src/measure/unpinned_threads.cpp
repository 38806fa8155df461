#include "measure/unpinned_threads.hpp"

#include <string>

#include "setup/disk_cache.hpp"

namespace textune {

UnpinnedThreads::UnpinnedThreads() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  for (const std::filesystem::path& task : children_of("/proc/self/task")) {
    const pid_t thread = std::stoi(task.filename());
    cpu_set_t own;
    if (sched_getaffinity(thread, sizeof own, &own) != 0 || CPU_EQUAL(&own, &allowed)) continue;
    if (sched_setaffinity(thread, sizeof allowed, &allowed) == 0) pinned_[thread] = own;
  }
}

UnpinnedThreads::~UnpinnedThreads() {
  for (const auto& [thread, own] : pinned_) sched_setaffinity(thread, sizeof own, &own);
}

}  // namespace textune
