#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compare/run_summary.hpp"
#include "compare/thresholds.hpp"

namespace textune {

/// The first four judge times. `broken` was `ok` and no longer is, `added` has no `ok` base, and
/// `ignored` is excused by the thresholds file.
enum class Outcome { same, faster, undecided, slower, broken, missing, added, ignored };
constexpr auto names_of(Outcome) {
  return std::to_array<std::string_view>(
      {"same", "faster", "undecided", "slower", "broken", "missing", "added", "ignored"});
}

struct TimeRatio {
  double base_ms = 0;
  double new_ms = 0;
  double ratio = 1;                  ///< New over base, after calibration.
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
  bool strict = false;  ///< An undecided case fails.
  bool allow_different_devices = false;
};

struct Comparison {
  std::vector<CaseVerdict> cases;
  std::vector<WinnerChange> winner_changes;
  std::vector<std::string> notes;  ///< What else differs between the runs.
  double threshold = 0;            ///< For cases that no rule matches.
  bool strict = false;

  [[nodiscard]] bool fails(const CaseVerdict& verdict) const;
  /// Whether any case's times could be judged.
  [[nodiscard]] bool compared_any() const;
  [[nodiscard]] bool passed() const;
};

/// `window` holds one or more past runs, oldest first. Its last says which cases must be there;
/// all give the times. Throws InputError for different devices, and for a case listed twice.
Comparison compare_runs(std::span<const RunSummary> window, const RunSummary& candidate,
                        const GateOptions& options);

/// The same for two results files, by their samples' pairing if they have one.
Comparison compare_results(const Results& base, const Results& candidate,
                           const GateOptions& options, const std::string& base_name = "base",
                           const std::string& candidate_name = "new");

}  // namespace textune
