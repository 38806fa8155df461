#include "run/paired.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <utility>

#include "measure/case_timing.hpp"
#include "measure/device_lock.hpp"
#include "measure/workbench.hpp"
#include "model/error.hpp"
#include "results/named_files.hpp"
#include "run/progress.hpp"
#include "space/legality.hpp"
#include "space/problem_id.hpp"
#include "space/variants.hpp"
#include "spec/problem_json.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

constexpr int least_worker_pairs = 3;
constexpr int usual_most_worker_pairs = 15;
/// For the ratio of the two sides' times, within one pair of workers.
constexpr tuner::PrecisionRule turns_rule{
    .min_samples = 10, .max_samples = 100, .half_width = 0.025, .cap_s = 0.6};

template <class T>
using BothSides = std::array<T, 2>;

struct PairedCase {
  BothSides<Variant> variants;
  BothSides<Case> measured;
  bool due = true;

  [[nodiscard]] bool both_ok() const {
    return measured[0].status == Status::ok && measured[1].status == Status::ok;
  }
};

struct PairedProblem {
  BothSides<Problem> problems;
  std::vector<PairedCase> cases;
};

void check_counts_pair_up(std::size_t base, std::size_t candidate, const std::string& of_what) {
  if (base == candidate) return;
  throw InputError(fmt::format(
      "the base has {} {}, and the new spec {}; they are paired in order, so give both the same "
      "sweeps and variants",
      base, of_what, candidate));
}

PairedProblem pair_problem(const BothSides<SpecProblem>& items, const DeviceInfo& device,
                           const GateOptions& gate) {
  PairedProblem paired{{items[0].problem, items[1].problem}};
  const BothSides<std::vector<Variant>> variants{
      sweep_variants(items[0].problem, items[0].pins, device),
      sweep_variants(items[1].problem, items[1].pins, device)};
  check_counts_pair_up(variants[0].size(), variants[1].size(),
                       "variants of " + problem_id(items[0].problem));
  std::set<std::string> seen;
  for (std::size_t i = 0; i < variants[0].size(); ++i) {
    PairedCase pair{{variants[0][i], variants[1][i]}};
    for (const std::size_t side : {0, 1}) {
      Case& blank = pair.measured[side];
      blank = unmeasured_case(paired.problems[side], pair.variants[side], device);
      if (const auto refusal = refusal_of(paired.problems[side], pair.variants[side], device)) {
        blank.status = Status::unsupported;
        blank.reason = refusal->message();
      }
    }
    pair.measured[1].id = pair.measured[0].id;
    pair.measured[1].problem_id = pair.measured[0].problem_id;
    pair.due = pair.both_ok();
    if (gate.selects(pair.measured[0].id, pair.measured[0].problem_id) &&
        seen.insert(pair.measured[0].id).second)
      paired.cases.push_back(std::move(pair));
  }
  return paired;
}

class PairedRun {
 public:
  PairedRun(const PairedSide& base, const PairedSide& candidate, const DeviceInfo& device,
            const GateOptions& gate)
      : gate_(gate),
        sessions_{Session(device, base.worker), Session(device, candidate.worker)},
        files_{record_files(base.spec.files()), record_files(candidate.spec.files())},
        run_id_(fmt::format("{:08x}", std::random_device{}())) {
    const BothSides<SpecProblems> lists{base.spec.problems(&device),
                                        candidate.spec.problems(&device)};
    check_counts_pair_up(lists[0].size(), lists[1].size(), "problems");
    for (std::size_t i = 0; i < lists[0].size(); ++i) {
      problems_.push_back(pair_problem({lists[0][i], lists[1][i]}, device, gate));
    }
  }

  PairedResults finish(int most_worker_pairs) {
    Progress progress(stderr, "paired");
    const DeviceLock lock(sessions_[0].device(), [&](const auto& line) { progress.tell(line); });
    progress.start(0, static_cast<double>(problems_.size() * least_worker_pairs));
    for (int pass = 0; pass < most_worker_pairs; ++pass) {
      // An odd number of passes keeps the median one of them.
      const bool review = pass >= least_worker_pairs && pass % 2 == 1;
      if (review) {
        const std::size_t doubtful = keep_doubtful_cases(pass == least_worker_pairs);
        if (doubtful == 0) break;
        progress.tell(fmt::format("cases in doubt, to be timed again: {}", doubtful));
      }
      for (Session& session : sessions_) session.restart();
      for (PairedProblem& problem : problems_) {
        if (pass < least_worker_pairs) progress.advance(1, problem_id(problem.problems[0]));
        time_problem(problem);
      }
    }
    for (PairedProblem& problem : problems_) compare_outputs(problem);
    return {results_of(0), results_of(1)};
  }

 private:
  void time_problem(PairedProblem& problem) {
    if (std::ranges::none_of(problem.cases, &PairedCase::due)) return;
    for (const std::size_t side : {0, 1}) {
      // The same batch in every pass, so that the compiler's cache has it.
      std::vector<Variant> batch;
      for (const PairedCase& pair : problem.cases) {
        if (pair.both_ok()) batch.push_back(pair.variants[side]);
      }
      sessions_[side].compile(problem.problems[side], batch);
    }
    for (PairedCase& pair : problem.cases) {
      if (!pair.due) continue;
      const BothSides<Case> turns = take_turns(problem.problems, pair.variants);
      for (const std::size_t side : {0, 1}) {
        Case& pooled = pair.measured[side];
        if (pooled.samples_ms.empty()) {
          const Case blank = std::exchange(pooled, turns[side]);
          pooled.id = blank.id;
          pooled.problem_id = blank.problem_id;
        } else {
          pool_process(pooled, turns[side]);
        }
      }
      pair.due = pair.both_ok();
    }
  }

  /// Each side's variants were held to that side's own reference, so one pair stands for them all.
  void compare_outputs(PairedProblem& problem) {
    const auto sound = std::ranges::find_if(problem.cases, &PairedCase::both_ok);
    if (sound == problem.cases.end() ||
        to_json_text(problem.problems[0]) == to_json_text(problem.problems[1]))
      return;
    const std::string difference =
        sessions_[1].output_difference(problem.problems, sound->variants);
    for (PairedCase& pair : problem.cases) {
      if (pair.both_ok()) pair.measured[1].output_difference = difference;
    }
  }

  /// In the order A B B A, so that neither side always follows the other.
  BothSides<Case> take_turns(const BothSides<Problem>& problems,
                             const BothSides<Variant>& variants) {
    const auto sample = [&](std::size_t side) {
      return sessions_[side].sample(problems[side], {&variants[side], 1}, 1).at(0);
    };
    // The first call verifies and warms up, long before the other side's, so its time is left out.
    BothSides<Case> turns{sample(0), sample(1)};
    const auto both_ok = [&] {
      return turns[0].status == Status::ok && turns[1].status == Status::ok;
    };
    if (!both_ok()) return turns;
    for (Case& side : turns) side.samples_ms.clear();
    const Stopwatch watch;
    std::vector<double> ratios;
    while (ratios.size() % 2 == 1 || !turns_rule.stops(ratios, watch.elapsed_s())) {
      const std::size_t first = ratios.size() % 2;
      for (const std::size_t side : {first, 1 - first}) pool_process(turns[side], sample(side));
      if (!both_ok()) break;
      const double base_ms = turns[0].samples_ms.back();
      ratios.push_back(base_ms > 0 ? turns[1].samples_ms.back() / base_ms : 1);
    }
    for (Case& side : turns) side.process_samples = {static_cast<int>(side.samples_ms.size())};
    return turns;
  }

  /// A slower case is timed again once before it fails; an undecided one until it is decided.
  std::size_t keep_doubtful_cases(bool first_review) {
    std::set<std::string> doubtful;
    for (const CaseVerdict& verdict : compare_results(results_of(0), results_of(1), gate_).cases) {
      if ((first_review && verdict.outcome == Outcome::slower) ||
          verdict.outcome == Outcome::undecided) {
        doubtful.insert(verdict.id);
      }
    }
    for (PairedProblem& problem : problems_) {
      for (PairedCase& pair : problem.cases) {
        pair.due = pair.both_ok() && doubtful.contains(pair.measured[0].id);
      }
    }
    return doubtful.size();
  }

  Results results_of(std::size_t side) {
    Results results{.command = "paired",
                    .tool_version = TEXTUNE_VERSION,
                    .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(started_)),
                    .spec_hash = run_id_,
                    .files = files_[side],
                    .devices = {sessions_[0].record()}};
    for (const PairedProblem& problem : problems_) {
      for (const PairedCase& pair : problem.cases) results.cases.push_back(pair.measured[side]);
    }
    return results;
  }

  const GateOptions& gate_;
  BothSides<Session> sessions_;
  BothSides<std::vector<FileRecord>> files_;
  std::string run_id_;  ///< Tells the gate that two files' samples pair up.
  std::time_t started_ = std::time(nullptr);
  std::vector<PairedProblem> problems_;
};

}  // namespace

PairedResults run_paired(const PairedSide& base, const PairedSide& candidate,
                         const DeviceInfo& device, const GateOptions& gate,
                         std::optional<int> most_pairs) {
  return PairedRun(base, candidate, device, gate)
      .finish(most_pairs.value_or(usual_most_worker_pairs));
}

}  // namespace textune
