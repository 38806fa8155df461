#include "measure/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <limits>

#include "backends/discovery.hpp"
#include "measure/case_timing.hpp"
#include "measure/channel.hpp"
#include "measure/interleaving.hpp"
#include "measure/protocol.hpp"
#include "measure/unpinned_threads.hpp"
#include "measure/yardsticks.hpp"
#include "model/error.hpp"
#include "setup/kernel_pool.hpp"
#include "setup/stopwatch.hpp"
#include "setup/trace_range.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

void send_reply(Channel& channel, const Reply& reply) {
  if (!channel.send(to_line(reply))) std::_Exit(EXIT_FAILURE);
}

/// Prepared variants that wait to be timed together.
struct Group {
  std::vector<Trial> trials;
  std::vector<std::size_t> members;  ///< Their positions in the request.
  std::int64_t held_bytes = 0;
};

class Worker {
 public:
  Worker(Channel& channel, Device& device) : channel_(channel), device_(device) {}

  void answer(const Request& request) {
    if (request.kind == RequestKind::ceilings) {
      send({ReplyKind::step, "measuring the device's ceilings"});
      send({ReplyKind::result, to_json_text(measure_ceilings(device_))});
    } else if (request.kind == RequestKind::compare_outputs) {
      compare_outputs(request);
    } else if (request.kind == RequestKind::measure && request.problem == problem_text_ &&
               request.variants == kept_variants_ && request.keep) {
      time_group(request.policy);
    } else {
      work_on_problem(request);
    }
    for (std::string& tenant : device_.other_tenants())
      send({ReplyKind::tenant, std::move(tenant)});
  }

 private:
  void send(const Reply& reply) { send_reply(channel_, reply); }

  void work_on_problem(const Request& request) {
    group_ = {};
    kept_variants_.clear();
    if (request.problem != problem_text_) {
      workbench_.reset();
      problem_text_.clear();
      problem_ = parse_problem(request.problem);
    }
    std::vector<Variant> variants;
    for (const std::string& text : request.variants)
      variants.push_back(parse_variant(problem_, text));
    if (!workbench_) {
      send({ReplyKind::long_step, "loading the data"});
      workbench_.emplace(device_, problem_, kernels_for_next_problem());
      problem_text_ = request.problem;
    }
    if (request.kind == RequestKind::compile_ahead) return workbench_->compile_ahead(variants);
    send({ReplyKind::long_step, "compiling"});
    if (request.kind == RequestKind::find_new) return find_new(variants);
    workbench_->compile(variants);
    if (request.kind == RequestKind::prime) prime(variants);
    if (request.kind == RequestKind::measure) measure(variants, request);
  }

  void find_new(const std::vector<Variant>& variants) {
    for (std::size_t member = 0; member < variants.size(); ++member) {
      if (workbench_->is_new(variants[member])) send({ReplyKind::result, "", member});
    }
  }

  void prime(const std::vector<Variant>& variants) {
    const UnpinnedThreads unpinned;
    for (std::size_t member = 0; member < variants.size(); ++member) {
      send({ReplyKind::step, "launching for the first time", member});
      workbench_->prime(variants[member]);
    }
  }

  void compare_outputs(const Request& request) {
    group_ = {};
    kept_variants_.clear();
    workbench_.reset();
    problem_text_.clear();
    send({ReplyKind::long_step, "comparing the outputs"});
    const Problem before = parse_problem(request.base_problem);
    const Problem after = parse_problem(request.problem);
    Workbench base(device_, before, kernels_for_next_problem());
    Workbench own(device_, after, kernels_);
    const auto difference = own.difference_from(base, parse_variant(before, request.variants.at(0)),
                                                parse_variant(after, request.variants.at(1)));
    send({ReplyKind::result, difference.value_or("")});
  }

  /// Neighbouring problems often differ only in run-time arguments. The pool is renewed now and
  /// then, or a long sweep would hold every program that it has ever built.
  std::shared_ptr<KernelPool> kernels_for_next_problem() {
    constexpr std::size_t most_kernels = 128;
    if (!kernels_ || kernels_->size() > most_kernels)
      kernels_ = std::make_shared<KernelPool>(device_);
    return kernels_;
  }

  void measure(const std::vector<Variant>& variants, const Request& request) {
    if (problem_.kernel && request.policy.verify) {
      send({.kind = ReplyKind::step, .text = "running the reference", .makes_reference = true});
      workbench_->make_kernel_reference(request.plain_variant_faults);
    }
    for (std::size_t member = 0; member < variants.size(); ++member) {
      if (group_.held_bytes > device_.info().limits.memory_bytes / 4) finish_group(request.policy);
      send({ReplyKind::step, "setting up and verifying", member});
      Trial trial = workbench_->prepare(variants[member], request.policy.verify);
      if (ran_out_of_memory(trial.result) && !group_.trials.empty()) {
        finish_group(request.policy);  // It may fit once the others are gone.
        send({ReplyKind::step, "setting up and verifying", member});
        trial = workbench_->prepare(variants[member], request.policy.verify);
      }
      if (!is_timed(trial.result.status)) {
        send({ReplyKind::result, to_json_text(trial.result), member});
        continue;
      }
      group_.held_bytes += trial.result.extra_bytes + trial.result.output_bytes;
      group_.members.push_back(member);
      group_.trials.push_back(std::move(trial));
    }
    if (request.keep && group_.trials.size() == variants.size()) kept_variants_ = request.variants;
    finish_group(request.policy);
  }

  static bool ran_out_of_memory(const Case& result) {
    return result.reason.starts_with("out of memory");
  }

  void finish_group(const TimingPolicy& policy) {
    if (group_.trials.empty()) return;
    if (policy.calibrate && !calibration_) start_calibration();
    send({ReplyKind::step, "warming up"});
    warm_up(device_, group_.trials);
    time_group(policy);
    if (kept_variants_.empty()) group_ = {};
  }

  /// Without it the gate is less sure, which is no reason to lose the cases.
  void start_calibration() {
    send({ReplyKind::long_step, "preparing the calibration kernel"});
    try {
      const TraceRange range("calibration");
      calibration_.emplace(device_);
    } catch (const DeviceError& error) {
      if (error.kind == DeviceError::Kind::fault) throw;
    }
  }

  void time_group(const TimingPolicy& policy) {
    // Each message wakes the parent, which would disturb a CPU device, so they are kept rare.
    constexpr double pulse_s = 0.2;
    send({ReplyKind::step, "timing"});
    Stopwatch silence;
    InterleavingHooks hooks;
    if (policy.calibrate && calibration_) hooks.calibrate = [&] { return calibration_->time_ms(); };
    hooks.pulse = [&] {
      if (silence.elapsed_s() < pulse_s) return;
      send({ReplyKind::step, "timing"});
      silence = {};
    };
    hooks.finished = [&](std::size_t position, const Case& result) {
      send({ReplyKind::result, to_json_text(result), group_.members[position]});
    };
    time_interleaved(device_, problem_, group_.trials, policy, hooks);
  }

  Channel& channel_;
  Device& device_;
  std::optional<Calibration> calibration_;
  std::shared_ptr<KernelPool> kernels_;
  std::string problem_text_;  ///< Of the problem on the workbench.
  Problem problem_;
  std::optional<Workbench> workbench_;
  Group group_;
  std::vector<std::string> kept_variants_;  ///< Those in `group_`, between requests.
};

/// Moves the socket away from standard input, where a linker that a runtime starts would hold it
/// open and hide this process's death.
FileDescriptor take_socket() {
  struct stat input {};
  if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
    throw InputError("`worker` is started by textune itself; see --help for the commands");
  }
  FileDescriptor socket(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  // This copy closes only as the process ends, which the session waits for.
  fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(FileDescriptor(open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
  return socket;
}

/// Runs `work`, and ends with `done`. After an error it exits at once, since unwinding the device's
/// objects in a broken context could hang.
void answer_or_exit(Channel& channel, const std::function<void()>& work) {
  Reply last;
  try {
    work();
  } catch (const InputError& error) {
    last = {ReplyKind::bad_input, error.what()};
  } catch (const UnavailableError& error) {
    last = {ReplyKind::unavailable, error.what()};
  } catch (const std::bad_alloc&) {
    last = {ReplyKind::fault, "out of host memory"};
  } catch (const std::exception& error) {
    last = {ReplyKind::fault, error.what()};
  }
  send_reply(channel, last);
  if (last.kind != ReplyKind::done) std::_Exit(EXIT_FAILURE);
}

}  // namespace

void serve_as_worker(const std::string& device_id, Probes probes) {
  Channel channel(take_socket());
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "textune");
  const rlimit no_core_files{0, 0};  // A crash is a result here, and may come many times.
  setrlimit(RLIMIT_CORE, &no_core_files);
  // This fails, and so ends the process, if the parent died before the signal was asked for.
  send_reply(channel, {ReplyKind::long_step, "opening the device"});

  std::unique_ptr<Device> device;
  answer_or_exit(channel, [&] {
    const TraceRange range("start");
    device = open_device(device_id, probes);
  });
  Worker worker(channel, *device);
  while (const auto line = channel.receive(std::numeric_limits<double>::infinity())) {
    answer_or_exit(channel, [&] {
      const std::optional<Request> request = parse_request(*line);
      if (!request) throw UnavailableError("the worker is from a version that is too different");
      worker.answer(*request);
    });
  }
}

}  // namespace textune
