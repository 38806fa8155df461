#include "run/tune_log.hpp"

#include <algorithm>
#include <limits>

#include "run/best.hpp"
#include "spec/variant_json.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

/// Enough to rank by; the finalists are timed in full. With no objective of its own to beat, the
/// race is within the batch, among variants that share their conditions.
const TimingPolicy racing_policy{.min_samples = 5,
                                 .max_samples = 15,
                                 .precision = 0.03,
                                 .cap_s = 0.03,
                                 .objective_to_beat_ms = std::numeric_limits<double>::max()};

/// By the lower quartile: noise only adds time, and a few samples can't outvote it.
std::optional<double> undisturbed_objective_ms(const Problem& problem, const Case& measured) {
  if (measured.samples_ms.empty()) return std::nullopt;
  return objective_ms(problem, {.time_ms = tuner::quantile(measured.samples_ms, 0.25),
                                .setup_ms = measured.setup_ms});
}

bool may_win(const Case& measured) {
  return measured.status == Status::ok || measured.status == Status::dropped;
}

}  // namespace

std::optional<double> Evaluation::cost_ms() const {
  return may_win(result) ? drift_corrected_ms : std::nullopt;
}

TuneLog::TuneLog(ProblemRun& run) : run_(run) {
  for (const Case& kept : run.cases) {
    if (!kept.evaluation) continue;
    keep(parse_variant(run.problem, kept.variant), kept);
    evaluating_s_ = std::max(evaluating_s_, kept.elapsed_s.value_or(0));
  }
  earlier_s_ = evaluating_s_ + run.start_up_s;
}

double TuneLog::evaluation_s() const {
  return evaluations_.empty() ? 0 : evaluating_s_ / static_cast<double>(count());
}

void TuneLog::evaluate(std::span<const Variant> batch) {
  if (batch.empty()) return;
  std::vector<Variant> group(batch.begin(), batch.end());
  const std::vector<std::size_t> pacers = pacing_.start_batch();
  for (const std::size_t pacer : pacers) group.push_back(evaluations_[pacer].variant);
  const Stopwatch watch;
  const std::vector<Case> cases =
      run_.session.measure(run_.problem, group, racing_policy, [&](std::size_t i, const Case& one) {
        if (i < batch.size()) add(batch[i], one);
      });
  evaluating_s_ += watch.elapsed_s();
  std::vector<std::optional<double>> pacers_ms;
  for (std::size_t i = 0; i < pacers.size(); ++i)
    pacers_ms.push_back(retimed_ms(pacers[i], cases[batch.size() + i]));
  pacing_.end_batch(pacers_ms);
  for (std::size_t i = 0; i < evaluations_.size(); ++i)
    evaluations_[i].drift_corrected_ms = pacing_.cost(i);
}

const Evaluation* TuneLog::find(const Variant& variant) const {
  const auto found = std::ranges::find(evaluations_, variant, &Evaluation::variant);
  return found == evaluations_.end() ? nullptr : &*found;
}

const Evaluation* TuneLog::leader(const std::function<bool(const Evaluation&)>& admits) const {
  const Evaluation* best = nullptr;
  for (const Evaluation& evaluation : evaluations_) {
    if (!evaluation.cost_ms() || (admits && !admits(evaluation))) continue;
    if (best == nullptr || evaluation.cost_ms() < best->cost_ms()) best = &evaluation;
  }
  return best;
}

void TuneLog::add(const Variant& variant, Case result) {
  result.evaluation = static_cast<int>(count()) + 1;
  result.elapsed_s = elapsed_s();
  run_.record(result);
  keep(variant, std::move(result));
}

void TuneLog::keep(const Variant& variant, Case result) {
  const std::optional<double> measured_ms = undisturbed_objective_ms(run_.problem, result);
  pacing_.add(measured_ms, may_win(result));
  evaluations_.push_back({variant, std::move(result), measured_ms});
}

std::optional<double> TuneLog::retimed_ms(std::size_t pacer, const Case& again) {
  evaluations_[pacer].has_paced = true;
  if (may_win(again)) return undisturbed_objective_ms(run_.problem, again);
  // A variant that fails now and then must not win.
  Case& result = evaluations_[pacer].result;
  result = with_search_position(result, again);
  run_.record(result);
  pacing_.withdraw(pacer);
  return std::nullopt;
}

Case with_search_position(const Case& earlier, Case later) {
  later.evaluation = earlier.evaluation;
  later.elapsed_s = earlier.elapsed_s;
  return later;
}

}  // namespace textune
