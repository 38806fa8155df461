#include "measure/worker_process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <map>
#include <mutex>

#include "backends/tenants.hpp"
#include "model/error.hpp"

namespace textune {
namespace {

constexpr double long_step_factor = 10;

/// Every running worker of this process, with its device.
struct Roster {
  std::mutex mutex;
  std::map<pid_t, std::string> devices;
};

Roster& roster() {
  static Roster workers;
  return workers;
}

std::string describe_exit(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  const int signal = WTERMSIG(status);
  return fmt::format("died of signal {} ({}{})", signal, strsignal(signal),
                     signal == SIGKILL ? ", perhaps for want of host memory" : "");
}

}  // namespace

WorkerProcess::WorkerProcess(const WorkerOptions& options, const std::string& device)
    : device_(device), timeout_s_(options.timeout_s) {
  const std::filesystem::path& program = options.program;
  const auto fail = [&](int error) {
    throw UnavailableError(
        fmt::format("can't start {} as a worker: {}", program.string(), std::strerror(error)));
  };
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail(errno);
  channel_ = Channel(FileDescriptor(ends[0]));
  const FileDescriptor theirs(ends[1]);

  // The socket is the worker's standard input. What kernels print must stay out of our data.
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::array<std::string, 4> words{std::filesystem::weakly_canonical(program), "worker", device,
                                   "--without-textures"};
  std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                 options.probes == Probes::all ? nullptr : words[3].data(),
                                 nullptr};
  const int error =
      posix_spawn(&pid_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail(error);
  const std::scoped_lock lock(roster().mutex);
  roster().devices[pid_] = device_;
}

WorkerProcess::~WorkerProcess() {
  if (pid_ < 0) return;
  // A worker that is let go unloads the driver, and so a profiler gets to save what it recorded.
  channel_.hang_up();
  constexpr double grace_s = 2;
  while (channel_.receive(grace_s)) {
  }
  end();
}

std::string WorkerProcess::end() {
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  const std::scoped_lock lock(roster().mutex);
  roster().devices.erase(pid_);
  pid_ = -1;
  return describe_exit(status);
}

std::vector<unsigned> WorkerProcess::sibling_pids() const {
  const std::scoped_lock lock(roster().mutex);
  std::vector<unsigned> pids;
  for (const auto& [pid, device] : roster().devices) {
    if (pid != pid_ && device == device_) pids.push_back(pid);
  }
  return pids;
}

std::optional<Fault> WorkerProcess::await_start() try {
  return listen(
      {ReplyKind::long_step, "starting"}, [](const Reply&) {}, timeout_s_);
} catch (const UnavailableError& error) {
  // The driver's own name for the error also comes from the worker of another build.
  const std::string_view cause = error.what();
  const bool taken = cause.find("EXCLUSIVE_PROCESS") != std::string_view::npos ||
                     cause.find("CUDA_ERROR_DEVICE_UNAVAILABLE") != std::string_view::npos;
  if (!taken || sibling_pids().empty()) throw;
  throw UnavailableError(fmt::format(
      "{}: `paired` needs two contexts at once, one for each side's process, and the compute mode "
      "EXCLUSIVE_PROCESS admits only one; ask for `nvidia-smi -c DEFAULT`, start an MPS server "
      "(nvidia-cuda-mps-control -d), or run `sweep` for each side and `compare` the results",
      device_));
}

std::optional<Fault> WorkerProcess::ask(const Request& request,
                                        const std::function<void(const Reply&)>& take,
                                        std::optional<double> step_s) {
  channel_.send(to_line(request));  // A worker that has gone shows in what follows.
  return listen({ReplyKind::step, "waiting for work"}, take,
                std::min(timeout_s_, step_s.value_or(timeout_s_)));
}

std::optional<Fault> WorkerProcess::listen(Reply step,
                                           const std::function<void(const Reply&)>& take,
                                           double step_s) {
  while (true) {
    const double patience_s =
        step.kind == ReplyKind::long_step ? long_step_factor * timeout_s_ : step_s;
    const std::optional<std::string> line = channel_.receive(patience_s);
    if (!line && !channel_.closed()) {
      end();
      return Fault{Status::timeout,
                   fmt::format("no answer for {:g} s while {}; raise --timeout if it is just slow",
                               patience_s, step.text),
                   step.member, step.makes_reference};
    }
    const std::optional<Reply> reply = line ? parse_reply(*line) : std::nullopt;
    if (!reply || reply->kind == ReplyKind::fault) {
      const std::string ending = end();
      const std::string what = reply  ? reply->text
                               : line ? "the worker's answer was garbled"
                                      : "the worker " + ending;
      return Fault{Status::crashed, fmt::format("{} while {}", what, step.text), step.member,
                   step.makes_reference};
    }
    switch (reply->kind) {
      case ReplyKind::done:
        return std::nullopt;
      case ReplyKind::bad_input:
        throw InputError(reply->text);
      case ReplyKind::unavailable:
        throw UnavailableError(reply->text);
      case ReplyKind::step:
      case ReplyKind::long_step:
        step = *reply;
        break;
      case ReplyKind::tenant:
        if (const auto tenant = tenant_apart_from(sibling_pids(), reply->text))
          take({ReplyKind::tenant, *tenant});
        break;
      default:
        take(*reply);
    }
  }
}

}  // namespace textune
