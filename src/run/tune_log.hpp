#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "run/run_loop.hpp"
#include "setup/stopwatch.hpp"

namespace textune {

/// A variant that a tune has tried.
struct Evaluation {
  Variant variant;
  Case result;
  /// The objective, with the device's drift since the first batch taken out. Nothing where the
  /// variant wasn't timed.
  std::optional<double> paced_ms;

  /// `paced_ms`, unless the variant can't win whatever its time.
  [[nodiscard]] std::optional<double> cost_ms() const;
};

/// Evaluates one problem's variants in batches, journals them, and keeps the tally. It starts from
/// what an interrupted run recorded.
class TuneLog {
 public:
  explicit TuneLog(ProblemRun& run);

  /// Races the batch against the leader so far, interleaved.
  void evaluate(std::span<const Variant> batch);

  [[nodiscard]] const std::vector<Evaluation>& evaluations() const { return evaluations_; }
  [[nodiscard]] std::int64_t count() const { return std::ssize(evaluations_); }
  [[nodiscard]] double elapsed_s() const { return resumed_at_s_ + watch_.elapsed_s(); }
  [[nodiscard]] const Evaluation* find(const Variant& variant) const;

  /// The cheapest that can win and that `admits` lets in, if there is one.
  [[nodiscard]] const Evaluation* leader(
      const std::function<bool(const Evaluation&)>& admits = {}) const;

 private:
  void add(const Variant& variant, Case result);
  /// By how much the device was slower during this batch than `paced_ms` assumes.
  double drift_shown_by(Evaluation& pacer, const Case& again);

  ProblemRun& run_;
  std::vector<Evaluation> evaluations_;
  Stopwatch watch_;
  double resumed_at_s_ = 0;
};

/// A later measurement of the same variant, in the place that the search gave it.
Case in_place_of(const Case& earlier, Case later);

}  // namespace textune
