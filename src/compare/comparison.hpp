#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compare/thresholds.hpp"
#include "results/run_summary.hpp"

namespace textune {

/// The first four judge times. `broken` is wrong, has crashed, is no longer `ok` or computes
/// something else. `added` has no `ok` base, and `ignored` is excused by the thresholds file.
enum class Outcome { same, faster, undecided, slower, broken, missing, added, ignored };
constexpr auto names_of(Outcome) {
  return std::to_array<std::string_view>(
      {"same", "faster", "undecided", "slower", "broken", "missing", "added", "ignored"});
}

struct TimeRatio {
  double base_ms = 0;
  double new_ms = 0;
  double ratio = 1;                  ///< New over base.
  std::array<double, 2> interval{};  ///< 95%, for this case alone.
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
  bool tied = false;  ///< In one of the runs, the other's winner is a tie.
};

struct GateOptions {
  Thresholds thresholds;
  std::vector<std::string> only;  ///< Patterns for the cases to judge; empty for all of them.
  std::size_t window = 10;        ///< How many of a case's last `ok` runs are its base.
  bool strict = true;             ///< An undecided case fails.
  bool allow_different_devices = false;
  bool allow_different_outputs = false;

  [[nodiscard]] bool selects(const std::string& id, const std::string& problem_id) const;
};

struct Comparison {
  std::vector<CaseVerdict> cases;
  std::vector<WinnerChange> winner_changes;
  std::vector<std::string> notes;  ///< What else differs between the runs.
  double threshold = 0;            ///< For cases that no rule matches.
  bool strict = true;
  std::string remedy;  ///< A shell command that would settle the undecided cases.

  [[nodiscard]] bool fails(const CaseVerdict& verdict) const;
  /// Whether any case's times could be judged.
  [[nodiscard]] bool compared_any() const;
  [[nodiscard]] bool passed() const;
  /// Whether it fails for undecided cases alone.
  [[nodiscard]] bool inconclusive() const;
};

/// `past` holds one or more runs, oldest first. Its last says which cases must be there. Throws
/// InputError for different devices, a case listed twice, and a pattern in `only` that matches
/// none.
Comparison compare_runs(std::span<const RunSummary> past, const RunSummary& candidate,
                        const GateOptions& options);

/// The same for two results files, by their samples' pairing if they have one.
Comparison compare_results(const Results& base, const Results& candidate,
                           const GateOptions& options, const std::string& base_name = "base",
                           const std::string& candidate_name = "new");

}  // namespace textune
