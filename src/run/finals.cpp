#include "run/finals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "run/best.hpp"
#include "setup/trace_range.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"
#include "tuner/ranking.hpp"

namespace textune {
namespace {

constexpr int final_processes = 3;
/// The finalists' samples may take this share of the time so far, and of a time budget.
constexpr double sampling_share = 0.1;

using Field = std::vector<const Evaluation*>;

double drift_corrected_ms(const Evaluation* evaluation) {
  return evaluation->drift_corrected_ms.value_or(0);
}

Field timed_cheapest_first(const TuneLog& log) {
  Field timed;
  for (const Evaluation& evaluation : log.evaluations()) {
    if (evaluation.drift_corrected_ms) timed.push_back(&evaluation);
  }
  std::ranges::stable_sort(timed, {}, drift_corrected_ms);
  return timed;
}

/// Up to `count` of `field`: the first, and those that the search's short timings can't tell from
/// it.
Field front_runners(const Problem& problem, Field field, std::size_t count) {
  if (field.empty()) return field;
  const double limit_ms = 1.1 * drift_corrected_ms(field.front());
  std::erase_if(field, [&](const Evaluation* one) {
    return drift_corrected_ms(one) - contender_of(problem, one->result).step > limit_ms;
  });
  field.resize(std::min(count, field.size()));
  return field;
}

Field best_of_each_storage(const Field& field) {
  std::set<std::pair<std::size_t, Storage>> seen;
  Field best;
  for (const Evaluation* evaluation : field) {
    const std::vector<Method>& methods = evaluation->variant.methods;
    for (std::size_t input = 0; input < methods.size(); ++input) {
      if (seen.emplace(input, methods[input].storage).second) best.push_back(evaluation);
    }
  }
  return best;
}

Field error_front(const Problem& problem, const Field& timed) {
  std::vector<tuner::Contender> contenders;
  for (const Evaluation* one : timed) {
    contenders.push_back(
        {.cost = drift_corrected_ms(one), .error = contender_of(problem, one->result).error});
  }
  Field front;
  for (const std::size_t i : tuner::pareto_front(contenders)) front.push_back(timed[i]);
  return front;
}

template <class Predicate>
Field only(Field field, Predicate keep) {
  std::erase_if(field, [&](const Evaluation* one) { return !keep(*one); });
  return field;
}

/// A short search gets a short final, so that the samples don't take longer than all the rest.
TimingPolicy finals_policy(const Budget& budget, double elapsed_s, std::size_t finalists) {
  constexpr double least_sampling_s = 0.6;
  constexpr double most_turn_s = 2;
  const double sampling_s = std::min(std::max(sampling_share * elapsed_s, least_sampling_s),
                                     sampling_share * budget.time_s.value_or(HUGE_VAL));
  const auto turns = static_cast<double>(final_processes * finalists);
  return {.max_samples = 50,
          .precision = 0.01,
          .cap_s = std::min(sampling_s / turns, most_turn_s),
          .calibrate = true};
}

}  // namespace

Field choose_finalists(const ProblemRun& run, const TuneLog& log) {
  const Field timed = timed_cheapest_first(log);
  const Field sound = only(timed, [](const Evaluation& one) { return one.cost_ms().has_value(); });
  const Field global = only(sound, [](const Evaluation& one) { return is_global(one.variant); });
  const auto needs_no_copy = [](const Evaluation& one) { return one.result.extra_bytes == 0; };

  Field finalists;
  const auto admit = [&](const Field& more) {
    for (const Evaluation* one : more) {
      if (std::ranges::count(finalists, one) == 0) finalists.push_back(one);
    }
  };
  admit(front_runners(run.problem, sound, 5));
  // One disturbed timing of the anchor flatters a whole batch, which could fill all those places.
  admit(front_runners(run.problem, only(sound, std::mem_fn(&Evaluation::has_paced)), 2));
  admit(front_runners(run.problem, global, 2));
  admit(front_runners(run.problem, only(global, needs_no_copy), 1));
  admit(best_of_each_storage(sound));
  admit(error_front(run.problem, timed));
  if (const auto baseline = baseline_variant(run.problem, run.session.device())) {
    admit(only(timed, [&](const Evaluation& one) { return one.variant == baseline; }));
  }
  return finalists;
}

double finals_reserve_s(const ProblemRun& run, const TuneLog& log, double budget_s) {
  if (log.count() == 0) return 0;
  // A finalist is verified once more, and is set up in each worker. It needs no compiling.
  constexpr double evaluations_each = 0.75;
  constexpr double worker_start_s = 0.15;
  const auto finalists = static_cast<double>(choose_finalists(run, log).size());
  return sampling_share * budget_s + final_processes * worker_start_s +
         finalists * evaluations_each * log.evaluation_s();
}

void run_finals(ProblemRun& run, const TuneLog& log, const Budget& budget) {
  const Evaluation* leader = log.leader();
  if (leader == nullptr) return;
  const TraceRange range("finals");
  const Field finalists = choose_finalists(run, log);
  std::vector<Variant> variants;
  for (const Evaluation* finalist : finalists) variants.push_back(finalist->variant);
  const std::vector<Case> cases = run.session.measure_afresh(
      run.problem, variants, finals_policy(budget, log.elapsed_s(), finalists.size()),
      final_processes);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    run.record(with_search_position(finalists[i]->result, cases[i]));
  }
  for (const Evaluation& evaluation : log.evaluations()) {
    if (evaluation.result.status != Status::ok) continue;
    if (std::ranges::count(finalists, &evaluation) > 0) continue;
    Case dropped = evaluation.result;
    dropped.status = Status::dropped;
    dropped.reason = fmt::format("not a finalist: {:.2f}x the leader's time in the search",
                                 drift_corrected_ms(&evaluation) / drift_corrected_ms(leader));
    run.record(dropped);
  }
}

}  // namespace textune
