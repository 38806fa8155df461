#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backends/backend.hpp"
#include "measure/channel.hpp"
#include "measure/protocol.hpp"
#include "results/results.hpp"

namespace textune {

struct WorkerOptions {
  /// The textune executable to start. An empty path means the `textune` beside the running program.
  std::filesystem::path program;
  /// The longest that verifying one variant, or one launch, may take. Loading data and compiling a
  /// batch get ten times as long.
  double timeout_s = 30;
  /// This is called with one line of text for each crash or hang.
  std::function<void(const std::string&)> on_fault;
  Probes probes = Probes::all;
  /// Whether further workers may share the compiling. The workers of another build may not know
  /// how.
  bool shares_compiles = false;
};

/// How a worker was lost.
struct Fault {
  Status status = Status::crashed;  ///< It is `crashed` or `timeout`.
  std::string reason;
  std::optional<std::size_t> member;  ///< The variant that it was working on alone, if any.
  bool in_reference = false;          ///< It was running the plain variant of a user's kernel.
};

/// A running `textune worker`, which is killed with this object. It is spawned and never forked,
/// since a driver's state doesn't survive a fork.
class WorkerProcess {
 public:
  /// Throws UnavailableError where the program can't be started.
  WorkerProcess(const WorkerOptions& options, const std::string& device);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// Waits until the device is open.
  std::optional<Fault> await_start();
  /// Sends a request, and gives `take` each result and each other process on the device, apart from
  /// our own workers. After a fault, or an InputError or UnavailableError that the worker passed
  /// on, the process is of no more use. `step_s` shortens the timeout of all but the long steps.
  std::optional<Fault> ask(const Request& request, const std::function<void(const Reply&)>& take,
                           std::optional<double> step_s = {});

  /// The other workers that this process has on the same device.
  [[nodiscard]] std::vector<unsigned> sibling_pids() const;

 private:
  std::optional<Fault> listen(Reply step, const std::function<void(const Reply&)>& take,
                              double step_s);
  /// Kills the process if it still runs, and says how it ended.
  std::string end();

  std::string device_;
  double timeout_s_;
  pid_t pid_ = -1;
  Channel channel_{FileDescriptor()};
};

}  // namespace textune
