#include "measure/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/discovery.hpp"
#include "measure/case_timing.hpp"
#include "measure/compile_crew.hpp"
#include "measure/known_ceilings.hpp"
#include "measure/workbench.hpp"
#include "model/error.hpp"
#include "setup/kernel_pool.hpp"
#include "setup/trace_range.hpp"
#include "space/variants.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

Request request_of(RequestKind kind, const Problem& problem, std::span<const Variant> variants) {
  Request request{kind, to_json_text(problem)};
  for (const Variant& variant : variants)
    request.variants.push_back(to_json_text(problem, variant));
  return request;
}

}  // namespace

struct Session::State {
  DeviceRecord record;
  WorkerOptions options;
  bool has_ceilings = false;
  std::optional<WorkerProcess> worker;
  CompileCrew crew{options, record.info};
  std::string problem_whose_plain_variant_faults;

  /// A group of variants on its way to a case for each.
  struct Job {
    const Problem& problem;
    std::span<const Variant> variants;
    Request request;
    const CaseSink& sink;
    std::vector<std::optional<Case>> cases;
  };

  void tell(const Fault& fault) const {
    if (options.on_fault) options.on_fault(fmt::format("{}: {}", record.info.id, fault.reason));
  }

  void start_worker() {
    const TraceRange range("start");
    for (int tries_left = 2;; --tries_left) {
      worker.emplace(options, record.info.id);
      const std::optional<Fault> fault = worker->await_start();
      if (!fault) return;
      if (tries_left == 0) {
        throw UnavailableError(
            fmt::format("{}: {}; see `textune devices`", record.info.id, fault->reason));
      }
      if (!repair_runtime_cache(record.info)) tell(*fault);
    }
  }

  /// Asks again where a damaged file in the runtime's cache, and not the request, was at fault.
  std::optional<Fault> ask(const Request& request,
                           const std::function<void(const Reply&)>& take_result = {}) {
    std::optional<Fault> fault = ask_once(request, take_result);
    if (fault && fault->status == Status::crashed && repair_runtime_cache(record.info))
      fault = ask_once(request, take_result);
    if (fault) tell(*fault);
    return fault;
  }

  std::optional<Fault> ask_once(const Request& request,
                                const std::function<void(const Reply&)>& take_result) try {
    if (!worker) start_worker();
    std::optional<Fault> fault = worker->ask(request, [&](const Reply& reply) {
      std::vector<std::string>& tenants = record.other_tenants;
      if (reply.kind == ReplyKind::result) {
        if (take_result) take_result(reply);
      } else if (std::ranges::find(tenants, reply.text) == tenants.end()) {
        tenants.push_back(reply.text);
      }
    });
    if (fault) worker.reset();
    return fault;
  } catch (...) {
    worker.reset();
    throw;
  }

  void prime(const Problem& problem, std::span<const Variant> variants) try {
    if (crew.most_processes(problem) < 2 || variants.size() < 2) return;
    const TraceRange range("wait for the compilers");
    std::vector wanted(variants.begin(), variants.end());
    // A user's kernel is judged by its plain variant, which is so needed too.
    if (problem.kernel) {
      const Variant plain = complete_variant(problem, {}, record.info);
      if (std::ranges::count(wanted, plain) == 0) wanted.push_back(plain);
    }
    if (!worker) start_worker();
    if (!crew.prime(*worker, problem, request_of(RequestKind::find_new, problem, wanted)))
      worker.reset();
  } catch (...) {
    worker.reset();
    throw;
  }

  void finish(Job& job, std::size_t member, Case result) const {
    set_ceiling_shares(result, record);
    job.cases[member] = std::move(result);
    if (job.sink) job.sink(member, *job.cases[member]);
  }

  void blame(Job& job, std::size_t member, const Fault& fault) const {
    if (job.cases[member]) return;
    Case failed = unmeasured_case(job.problem, job.variants[member], record.info);
    failed.status = fault.status;
    failed.reason = fault.reason;
    finish(job, member, std::move(failed));
  }

  std::optional<Fault> ask_to_measure(Request request,
                                      const std::function<void(const Reply&)>& take_result) {
    while (true) {
      request.plain_variant_faults = request.problem == problem_whose_plain_variant_faults;
      const bool fresh = !worker;
      std::optional<Fault> fault = ask(request, take_result);
      if (!fault || !fault->in_reference || request.plain_variant_faults) return fault;
      if (fresh || fault->status == Status::timeout)
        problem_whose_plain_variant_faults = request.problem;
    }
  }

  /// A crash counts against a variant only when it ran alone in a fresh worker, since another one
  /// may have spoilt the process. A hang is too dear to repeat, and is blamed where it happened.
  void measure_singly(Job& job, std::size_t member) {
    Request request = job.request;
    request.variants = {job.request.variants[member]};
    while (!job.cases[member]) {
      const bool fresh = !worker;
      const std::optional<Fault> fault = ask_to_measure(
          request, [&](const Reply& reply) { finish(job, member, parse_case(reply.text)); });
      if (!fault) {
        blame(job, member, {Status::crashed, "the worker gave no result"});
      } else if (fresh || fault->status == Status::timeout) {
        blame(job, member, *fault);
      }
    }
  }

  std::vector<Case> measure(Job job) {
    job.cases.resize(job.variants.size());
    if (job.variants.size() > 1) {
      if (job.request.policy.verify) prime(job.problem, job.variants);
      const std::optional<Fault> fault = ask_to_measure(job.request, [&](const Reply& reply) {
        if (reply.member && *reply.member < job.cases.size() && !job.cases[*reply.member]) {
          finish(job, *reply.member, parse_case(reply.text));
        }
      });
      if (fault && fault->status == Status::timeout && fault->member)
        blame(job, *fault->member, *fault);
    }
    std::vector<Case> cases;
    for (std::size_t member = 0; member < job.cases.size(); ++member) {
      if (!job.cases[member]) measure_singly(job, member);
      cases.push_back(*job.cases[member]);
    }
    return cases;
  }
};

Session::Session(DeviceInfo device, WorkerOptions options) : state_(std::make_unique<State>()) {
  if (options.program.empty()) {
    options.program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("textune");
  }
  state_->record.info = std::move(device);
  state_->options = std::move(options);
}

Session::~Session() = default;

const DeviceInfo& Session::device() const { return state_->record.info; }

const DeviceRecord& Session::record() const { return state_->record; }

void Session::find_ceilings() {
  if (state_->has_ceilings) return;
  if (const auto known = known_ceilings(device())) return adopt(*known);
  state_->ask({RequestKind::ceilings},
              [&](const Reply& reply) { adopt(parse_device(reply.text)); });
  state_->has_ceilings = true;  // After a fault too: the cases matter more.
  keep_ceilings(state_->record);
}

void Session::adopt(const DeviceRecord& record) {
  state_->record.copy_gb_per_s = record.copy_gb_per_s;
  state_->record.cached_gtexels_per_s = record.cached_gtexels_per_s;
  if (!record.other_tenants.empty()) state_->record.other_tenants = record.other_tenants;
  state_->has_ceilings = true;
}

std::size_t Session::compile_width(const Problem& problem) const {
  return std::max(state_->crew.most_processes(problem),
                  compile_threads(backend_of(device()).dialect));
}

bool Session::compiles_ahead() const {
  return device().kind == DeviceKind::gpu && backend_of(device()).dialect.compiles_in_parallel;
}

void Session::prime(const Problem& problem, std::span<const Variant> variants) {
  state_->prime(problem, variants);
}

// A fault in either of these comes again in `measure`, which finds the variant to blame.
void Session::compile(const Problem& problem, std::span<const Variant> variants) {
  state_->ask(request_of(RequestKind::compile, problem, variants));
}

void Session::compile_ahead(const Problem& problem, std::span<const Variant> batch,
                            std::span<const Variant> next) {
  if (next.empty()) return;
  compile(problem, batch);
  state_->ask(request_of(RequestKind::compile_ahead, problem, next));
}

std::vector<Case> Session::measure(const Problem& problem, std::span<const Variant> variants,
                                   const TimingPolicy& policy, const CaseSink& sink) {
  Request request = request_of(RequestKind::measure, problem, variants);
  request.policy = policy;
  return state_->measure({problem, variants, std::move(request), sink});
}

std::vector<Case> Session::measure_afresh(const Problem& problem, std::span<const Variant> variants,
                                          const TimingPolicy& policy, int processes) {
  restart();
  std::vector<Case> cases = measure(problem, variants, policy);
  TimingPolicy again = policy;
  again.verify = false;
  for (int process = 1; process < processes; ++process) {
    std::vector<Variant> sound;
    std::vector<Case*> pooled;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (cases[i].status != Status::ok) continue;
      sound.push_back(variants[i]);
      pooled.push_back(&cases[i]);
    }
    restart();
    measure(problem, sound, again,
            [&](std::size_t i, const Case& later) { pool_process(*pooled[i], later); });
  }
  return cases;
}

std::vector<Case> Session::sample(const Problem& problem, std::span<const Variant> variants,
                                  int rounds) {
  Request request = request_of(RequestKind::measure, problem, variants);
  request.policy = exact_samples(rounds);
  request.keep = true;
  return state_->measure({problem, variants, std::move(request), {}});
}

std::string Session::output_difference(const std::array<Problem, 2>& problems,
                                       const std::array<Variant, 2>& variants) {
  const Request request{
      .kind = RequestKind::compare_outputs,
      .problem = to_json_text(problems[1]),
      .variants = {to_json_text(problems[0], variants[0]), to_json_text(problems[1], variants[1])},
      .base_problem = to_json_text(problems[0])};
  std::string difference;
  const auto fault = state_->ask(request, [&](const Reply& reply) { difference = reply.text; });
  return fault ? "the two could not be compared: " + fault->reason : difference;
}

void Session::restart() {
  const TraceRange range("start");
  state_->worker.reset();
}

}  // namespace textune
