#pragma once

#include <sched.h>

#include <map>

namespace textune {

/// Lets every thread of this process run wherever the calling thread may, until the end of the
/// scope. A CPU's driver pins its threads and compiles on them, so that processes which compile
/// side by side would otherwise queue for one core.
class UnpinnedThreads {
 public:
  UnpinnedThreads();
  UnpinnedThreads(const UnpinnedThreads&) = delete;
  UnpinnedThreads& operator=(const UnpinnedThreads&) = delete;
  ~UnpinnedThreads();

 private:
  std::map<pid_t, cpu_set_t> pinned_;
};

}  // namespace textune
