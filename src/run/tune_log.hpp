#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "run/run_loop.hpp"
#include "setup/stopwatch.hpp"
#include "tuner/pacing.hpp"

namespace textune {

/// A variant that a tune has tried.
struct Evaluation {
  Variant variant;
  Case result;
  /// The objective, corrected for the drift in the device's speed since the first batch. It is
  /// absent if the variant wasn't timed.
  std::optional<double> drift_corrected_ms;
  bool has_paced = false;  ///< It was timed again with a later batch.

  /// Returns `drift_corrected_ms`, or nothing if the variant's status rules out a win.
  [[nodiscard]] std::optional<double> cost_ms() const;
};

/// Evaluates one problem's variants in batches, journals them, and keeps the tally. It starts from
/// what an interrupted run recorded.
class TuneLog {
 public:
  explicit TuneLog(ProblemRun& run);

  /// Times the batch interleaved with the pacers, and stops early on those that can't win.
  void evaluate(std::span<const Variant> batch);

  [[nodiscard]] const std::vector<Evaluation>& evaluations() const { return evaluations_; }
  [[nodiscard]] std::int64_t count() const { return std::ssize(evaluations_); }
  /// The time that the budget has paid for, which includes the start-up and an interrupted run.
  [[nodiscard]] double elapsed_s() const { return earlier_s_ + watch_.elapsed_s(); }
  /// How long one evaluation takes, or 0 before the first.
  [[nodiscard]] double evaluation_s() const;
  [[nodiscard]] const Evaluation* find(const Variant& variant) const;

  /// The evaluation of the lowest `cost_ms` among those that `admits` accepts, or null.
  [[nodiscard]] const Evaluation* leader(
      const std::function<bool(const Evaluation&)>& admits = {}) const;

 private:
  void add(const Variant& variant, Case result);
  void keep(const Variant& variant, Case result);
  std::optional<double> retimed_ms(std::size_t pacer, const Case& again);

  ProblemRun& run_;
  tuner::Pacing pacing_;  ///< Its points are the evaluations.
  std::vector<Evaluation> evaluations_;
  Stopwatch watch_;
  double earlier_s_ = 0;
  double evaluating_s_ = 0;  ///< The part of `elapsed_s` that went into evaluations.
};

/// Returns `later`, a new measurement of the same variant, with the `evaluation` and `elapsed_s`
/// that the search gave `earlier`.
Case with_search_position(const Case& earlier, Case later);

}  // namespace textune
