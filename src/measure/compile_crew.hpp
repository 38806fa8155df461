#pragma once

#include <deque>
#include <string>

#include "measure/worker_process.hpp"
#include "model/problem.hpp"

namespace textune {

/// Further workers that compile beside the one that measures, for drivers that compile one kernel
/// at a time in each process. What they compile reaches the others through the disk cache. They
/// work only inside `prime`, so never while anything is being timed.
class CompileCrew {
 public:
  CompileCrew(const WorkerOptions& options, const DeviceInfo& device)
      : options_(options), device_(device) {}

  /// How many processes are worth having for this problem, the measuring worker included.
  [[nodiscard]] std::size_t most_processes(const Problem& problem) const;

  /// Shares out the variants that a `find_new` request finds, between `worker` and the
  /// crew, and waits until all are compiled. This only saves time, so it reports no fault. It
  /// returns false if `worker` was lost.
  bool prime(WorkerProcess& worker, const Problem& problem, const Request& request);

 private:
  const WorkerOptions& options_;
  const DeviceInfo& device_;
  std::deque<WorkerProcess> helpers_;
  /// Its kernels crash or take too long, or there is no room for it in several processes.
  std::string troubled_problem_;
};

}  // namespace textune
