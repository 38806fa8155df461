#include "run/run_loop.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <set>

#include "codegen/kernel_source.hpp"
#include "measure/case_timing.hpp"
#include "measure/device_lock.hpp"
#include "model/fingerprint.hpp"
#include "run/best.hpp"
#include "run/file_watch.hpp"
#include "run/interrupt_handler.hpp"
#include "run/journal_file.hpp"
#include "run/lanes.hpp"
#include "run/progress.hpp"
#include "run/scratch_space.hpp"
#include "run/verdict.hpp"
#include "space/problem_id.hpp"
#include "spec/problem_json.hpp"

namespace textune {
namespace {

RunIdentity identity_of(const RunPlan& plan, const Shard& shard, const std::vector<Lane>& lanes) {
  RunIdentity identity{{"command", plan.command},
                       {"spec", plan.spec_hash},
                       {"set of flags", plan.settings},
                       {"shard", fmt::format("{}/{}", shard.index, shard.count)},
                       {"kernel source", kernel_hash()}};
  const auto add = [&](const char* key, const std::string& value) {
    identity[key] += (identity[key].empty() ? "" : ", ") + value;
  };
  if (!plan.files.empty()) {
    Fingerprint contents;
    for (const FileRecord& file : plan.files) contents.add(file.hash);
    add("edition of the data and kernel files", fmt::format("{:016x}", contents.value()));
  }
  for (const Lane& lane : lanes) {
    add("device", lane.device.id + " " + lane.device.name);
    add("driver", lane.device.driver);
    add("compiler", lane.device.compiler);
  }
  return identity;
}

Probes probes_of(const RunPlan& plan) {
  return plan.reads_textures ? Probes::all : Probes::without_textures;
}

class Run {
 public:
  Run(const RunPlan& plan, const RunOptions& options)
      : plan_(plan),
        options_(options),
        lanes_(deal_lanes(choose_devices(options.device, options.require_gpu, probes_of(plan)),
                          options.shard.value_or(Shard{}))),
        lists_(list_problems()),
        watch_(plan.files),
        file_(options.output),
        progress_(options.quiet ? nullptr : stderr, plan.command),
        tell_([this](const std::string& line) {
          if (!InterruptHandler::interrupted()) progress_.tell(line);
        }),
        journal_(file_.begin(identity_of(plan, options.shard.value_or(Shard{}), lanes_),
                             options.resume, tell_)) {}

  Results finish() {
    std::optional<InterruptHandler> note;
    start_progress();
    if (!options_.quiet) note.emplace([this] { say_last_words(); });
    std::vector<std::future<void>> threads;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      threads.push_back(std::async(std::launch::async, [this, lane] { run_lane(lane); }));
    }
    for (std::future<void>& thread : threads) thread.get();
    note.reset();
    Results results = take_results(false);
    if (!options_.output.empty()) write_results(results, options_.output);
    file_.discard();
    return results;
  }

 private:
  [[nodiscard]] std::vector<ProblemList> list_problems() const {
    std::vector<ProblemList> lists;
    for (const Lane& lane : lanes_) {
      std::size_t twin = 0;
      while (!same_model(lanes_[twin].device, lane.device)) ++twin;
      lists.push_back(twin < lists.size() ? ProblemList(lists[twin]) : plan_.problems(lane.device));
    }
    return lists;
  }

  /// The lanes never get the lock back, so that they record nothing of their workers' ends.
  void say_last_words() {
    state_mutex_.lock();
    progress_.tell(file_.exists() ? "interrupted; add --resume to continue" : "interrupted");
    if (options_.on_interrupt) options_.on_interrupt(take_results(true));
  }

  void start_progress() {
    double done = 0;
    double total = 0;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      total += static_cast<double>(lanes_[lane].count(lists_[lane].size)) * plan_.passes;
      for (const auto& [position, state] : journal_.devices[lanes_[lane].device.id].problems) {
        done += std::min(state.passes_done, plan_.passes);
      }
    }
    progress_.start(done, total);
  }

  void run_lane(std::size_t index) try {
    const Lane& lane = lanes_[index];
    const ProblemList& list = lists_[index];
    DeviceState& state = journal_.devices.at(lane.device.id);
    if (lane.count(list.size) == 0) return;
    double start_up_s = options_.since_start.elapsed_s();  // Waiting for the device doesn't count.
    const DeviceLock lock(lane.device, tell_);
    WorkerOptions worker = options_.worker;
    worker.probes = probes_of(plan_);
    worker.shares_compiles = true;
    if (!worker.on_fault) worker.on_fault = tell_;
    Session session(lane.device, worker);
    if (state.record && state.record->copy_gb_per_s) session.adopt(*state.record);
    for (int pass = 0, turns = 1; pass < plan_.passes || turns > 0; ++pass) {
      if (pass > 0) session.restart();
      turns = 0;
      for (std::size_t at = lane.first; at < list.size && !failed_; at += lane.stride) {
        ProblemState& problem = with_state([&] { return std::ref(state.problems[at]); });
        if (!has_turn(problem, pass)) continue;
        ++turns;
        if (problem.passes_done <= pass) {
          take_turn(session, list, at, pass, problem, std::exchange(start_up_s, 0));
          note_device(session, state);
        }
        if (problem.best && plan_.note_best)
          plan_.note_best(*problem.best, problem.cases, lane.device);
      }
    }
  } catch (...) {
    failed_ = true;
    throw;
  }

  [[nodiscard]] bool has_turn(const ProblemState& problem, int pass) const {
    if (pass < plan_.passes || pass < problem.passes_done) return true;
    return pass == problem.passes_done && plan_.needs_another_pass &&
           plan_.needs_another_pass(problem.cases, pass);
  }

  /// Makes a change to what is recorded, which an interrupt may be reading.
  template <class Change>
  std::invoke_result_t<Change> with_state(const Change& change) {
    const std::scoped_lock lock(state_mutex_);
    return change();
  }

  /// Journals the device's record when it is new, or has gained ceilings or a tenant.
  void note_device(Session& session, DeviceState& state) {
    const DeviceRecord& record = session.record();
    const std::size_t known = state.record ? state.record->other_tenants.size() : 0;
    if (state.record && state.record->copy_gb_per_s == record.copy_gb_per_s &&
        known == record.other_tenants.size())
      return;
    for (std::size_t i = known; i < record.other_tenants.size(); ++i) {
      tell_(fmt::format("warning: {} is also used by {}, which may disturb the timings",
                        record.info.id, record.other_tenants[i]));
    }
    with_state([&] { state.record = record; });
    file_.append(device_line(record));
  }

  void take_turn(Session& session, const ProblemList& list, std::size_t position, int pass,
                 ProblemState& state, double start_up_s) {
    std::unique_lock listing(list_mutex_);
    const SpecProblem item = list.at(position);
    listing.unlock();
    std::string label = problem_id(item.problem);
    const bool extra = pass >= plan_.passes;
    if (plan_.passes > 1 && !extra)
      label = fmt::format("pass {} of {}, {}", pass + 1, plan_.passes, label);
    if (extra) label = fmt::format("pass {} for noisy cases, {}", pass + 1, label);
    double reported = extra ? 1 : 0;
    const auto advance = [&](double share) {
      share = std::clamp(share, reported, 1.0);
      progress_.advance(share - std::exchange(reported, share), label);
    };
    const auto record = [&](const Case& measured) {
      if (measured.status == Status::crashed || measured.status == Status::compile_failed)
        require_scratch_space();
      note_device(session, journal_.devices.at(session.device().id));
      with_state([&] {
        watch_.check();
        file_.append(case_line(position, measured));
        state.put(measured);
      });
    };
    advance(0);
    ProblemRun run{item.problem, item.pins, position, pass,  session,
                   state.cases,  record,    advance,  tell_, start_up_s};
    std::optional<Best> best = plan_.work(run);
    with_state([&] {
      state.best = std::move(best);
      state.passes_done = pass + 1;
    });
    file_.append(pass_line(session.device().id, position, state), true);
    advance(1);
  }

  /// An unfinished run's lanes still read their cases, so those are copied, and not moved.
  Results take_results(bool unfinished) {
    Results results{.command = plan_.command,
                    .tool_version = TEXTUNE_VERSION,
                    .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
                    .spec_hash = plan_.spec_hash,
                    .kernel_hash = kernel_hash(),
                    .shard = options_.shard,
                    .files = plan_.files};
    for (const Lane& lane : lanes_) {
      DeviceState& state = journal_.devices.at(lane.device.id);
      results.devices.push_back(state.record.value_or(DeviceRecord{lane.device}));
      for (auto& [position, problem] : state.problems) {
        // They were recorded as they finished, in an order that differs from run to run.
        std::vector<Case> cases = unfinished ? problem.cases : std::move(problem.cases);
        std::ranges::sort(cases, {},
                          [](const Case& one) { return std::tie(one.evaluation, one.id); });
        for (Case& measured : cases) set_ceiling_shares(measured, results.devices.back());
        std::optional<Best> best = problem.best;
        if (unfinished && !best && !cases.empty())
          best = best_of(parse_problem(cases.front().problem), lane.device, cases);
        std::ranges::move(cases, std::back_inserter(results.cases));
        if (best) results.best.push_back(std::move(*best));
      }
    }
    return results;
  }

  const RunPlan& plan_;
  const RunOptions& options_;
  std::vector<Lane> lanes_;
  std::vector<ProblemList> lists_;  ///< One for each lane.
  FileWatch watch_;
  JournalFile file_;
  Progress progress_;
  std::function<void(const std::string&)> tell_;
  Journal journal_;  ///< Each lane's thread touches only its own device's part.
  std::mutex state_mutex_;
  std::mutex list_mutex_;
  std::atomic<bool> failed_ = false;
};

}  // namespace

ProblemList problem_list(const Spec& spec, const DeviceInfo& device) {
  const SpecProblems problems = spec.problems(&device);
  return {problems.size(), [problems](std::size_t position) { return problems[position]; }};
}

Results run_problems(const RunPlan& plan, const RunOptions& options) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails a write, as a full disk does.
  return Run(plan, options).finish();
}

std::optional<std::string> failed_check(const Results& results) {
  std::set<std::pair<std::string_view, std::string_view>> solved;
  for (const Case& measured : results.cases) {
    if (measured.status == Status::wrong) {
      return fmt::format("{} gave wrong output: {}", measured.id, measured.reason);
    }
    if (measured.status == Status::ok) solved.emplace(measured.device, measured.problem_id);
  }
  std::vector<const Case*> unsolved;
  for (const Case& measured : results.cases) {
    if (!solved.contains({measured.device, measured.problem_id})) unsolved.push_back(&measured);
  }
  if (unsolved.empty()) return std::nullopt;
  const Case& telling = most_telling(unsolved);
  return fmt::format("{} has no usable variant on {}; one is {}: {}", telling.problem_id,
                     telling.device, name_of(telling.status),
                     telling.reason.substr(0, telling.reason.find('\n')));
}

}  // namespace textune
