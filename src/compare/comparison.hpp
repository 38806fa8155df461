#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compare/thresholds.hpp"
#include "results/run_summary.hpp"

namespace textune {

/// The verdict on one case. The first four are about its time. A `broken` case is wrong, has
/// crashed, is no longer `ok` or computes something else. An `added` case has no `ok` base, and an
/// `ignored` one is excused by the thresholds file. Only code is ever `changed`, which passes.
TEXTUNE_NAMED_ENUM(Outcome, same, changed, faster, undecided, slower, broken, missing, added,
                   ignored);

struct TimeRatio {
  double base_ms = 0;
  double new_ms = 0;
  double ratio = 1;  ///< This is the new time over the base time.
  /// The ratio's 95% interval, with no correction for the number of cases.
  std::array<double, 2> interval{};
};

struct CaseVerdict {
  std::string device;
  std::string id;
  std::string problem_id;
  Outcome outcome = Outcome::undecided;
  double threshold = 0;
  std::optional<TimeRatio> times;
  std::string detail;
};

struct WinnerChange {
  std::string device;
  std::string problem_id;
  std::string base_id;
  std::string new_id;
  bool tied = false;  ///< Whether the two winners tie with each other in at least one of the runs.
};

struct GateOptions {
  Thresholds thresholds;
  /// Shell patterns for the ids of the cases to judge. If there are none, all cases are judged.
  std::vector<std::string> only;
  /// In a history, a case is compared with this many of its last `ok` runs.
  std::size_t window = 10;
  bool strict = true;  ///< Whether an undecided case fails the gate.
  bool allow_different_devices = false;
  bool allow_different_outputs = false;

  [[nodiscard]] bool selects(const std::string& id, const std::string& problem_id) const;
};

struct Comparison {
  std::vector<CaseVerdict> cases;
  std::vector<WinnerChange> winner_changes;
  std::vector<std::string> notes;  ///< These say what else differs between the runs.
  double threshold = 0;            ///< This threshold is for cases that no rule matches.
  bool strict = true;
  std::string remedy;       ///< A shell command that would settle the undecided cases.
  bool is_of_code = false;  ///< The compiler's facts were compared, and there are no times.

  [[nodiscard]] bool fails(const CaseVerdict& verdict) const;
  /// Whether any case's times, or its code, could be judged.
  [[nodiscard]] bool compared_any() const;
  [[nodiscard]] bool passed() const;
  /// Whether the comparison fails only because of undecided cases.
  [[nodiscard]] bool inconclusive() const;
};

/// Throws InputError for a pattern of --case that matches no case.
[[noreturn]] void refuse_idle_pattern(const std::string& pattern);

/// Judges `candidate` against `past`, which holds one or more runs, oldest first. The last of those
/// says which cases must be there. Throws InputError for different devices, a case listed twice, or
/// a pattern in `only` that matches no case.
Comparison compare_runs(std::span<const RunSummary> past, const RunSummary& candidate,
                        const GateOptions& options);

/// Compares two results files. If both come from one paired run, it compares them sample by sample.
Comparison compare_results(const Results& base, const Results& candidate,
                           const GateOptions& options, const std::string& base_name = "base",
                           const std::string& candidate_name = "new");

}  // namespace textune
