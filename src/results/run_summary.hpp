#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/results.hpp"

namespace textune {

/// The calibration kernel is a fixed kernel that is timed beside the cases, to show the state of
/// the device. Where it takes this many times its fastest time, something disturbed the device.
constexpr double disturbed_ratio = 1.07;
/// Disturbed samples or processes are left out only where this many others remain.
constexpr std::size_t enough_undisturbed = 3;

/// One repeat of a case: the samples of one worker process, which are too alike to count singly.
struct Repeat {
  double time_ms = 0;  ///< This is the median of the samples.
  /// The calibration kernel's time beside the samples, or 0 if it was not timed.
  double calibration_ms = 0;
};

/// What the regression gate needs to know about a case.
struct CaseSummary {
  std::string device;
  std::string id;
  std::string problem_id;
  Status status = Status::ok;
  std::string reason;
  std::vector<Repeat> repeats;  ///< There are no repeats where there are no usable samples.
  /// Whether each repeat had its own process. If not, the repeats are stretches of one's samples.
  bool fresh_processes = false;
  /// The smallest difference that the timer can show, or 0 if that is not known.
  double timer_step_ms = 0;
  /// In a paired run, this says how the case's output differs from its base's, if it does.
  std::string output_difference;
  /// Whether the case's problem was tuned, so that another run may have tried other variants.
  bool searched = false;
  bool winner = false;
  bool tied = false;  ///< Whether the case ties with its problem's winner.
  /// A winner's set-up time divided by its problem's `reuse`. It is 0 for every other case.
  double setup_per_launch_ms = 0;
};

/// A run as the gate and the history see it.
struct RunSummary {
  std::string origin;  ///< Messages call the run by this name.
  std::string command;
  std::string commit;
  std::string date;
  std::string kernel_hash;
  std::vector<FileRecord> files;
  std::vector<DeviceRecord> devices;
  std::vector<CaseSummary> cases;
  bool paired = false;  ///< Whether the run was measured in turns with its base.
};

/// A case's repeats, each with the calibration kernel's time beside it.
std::vector<Repeat> repeats_of(const Case& measured);

/// Returns the step of the CUDA event timer if most of these times are multiples of it, and
/// otherwise 0. It serves for files that don't record a step.
double apparent_timer_step_ms(std::span<const double> times_ms);

RunSummary summarise_run(const Results& results, const std::string& origin);

/// If both files come from one paired run, this rewrites the candidate's `summary` from its
/// sample-by-sample ratios to `base`, which cancel whatever else the device was doing.
void apply_pairing(const Results& base, const Results& candidate, RunSummary& summary);

double typical_ms(const std::vector<Repeat>& repeats);
/// The median time of the calibration kernel, or 0 if any repeat lacks one.
double typical_calibration_ms(const std::vector<Repeat>& repeats);

}  // namespace textune
