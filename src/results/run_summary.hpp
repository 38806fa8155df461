#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/results.hpp"

namespace textune {

/// A time of the calibration kernel that is this many times its fastest shows a disturbed device.
constexpr double disturbed_ratio = 1.07;
/// Disturbed samples or processes are left out only where this many others remain.
constexpr std::size_t enough_undisturbed = 3;

/// One repeat of a case: the samples of one worker process, which are too alike to count singly.
struct Repeat {
  double time_ms = 0;         ///< Their median.
  double calibration_ms = 0;  ///< The calibration kernel's time beside them; 0 where there is none.
};

/// What the gate needs of a case.
struct CaseSummary {
  std::string device;
  std::string id;
  std::string problem_id;
  Status status = Status::ok;
  std::string reason;
  std::vector<Repeat> repeats;  ///< Empty where there are no usable samples.
  /// False where one process took all the samples, and the repeats are stretches of them.
  bool fresh_processes = false;
  double timer_step_ms = 0;  ///< The least difference that its samples can show; 0 where unknown.
  std::string output_difference;  ///< From its base's, in a paired run.
  bool searched = false;          ///< Its problem was tuned, so another run may hold other cases.
  bool winner = false;
  bool tied = false;               ///< With its problem's winner.
  double setup_per_launch_ms = 0;  ///< Of a winner whose problem has `reuse`.
};

/// A run as the gate and the history see it.
struct RunSummary {
  std::string origin;  ///< Names it in messages.
  std::string command;
  std::string commit;
  std::string date;
  std::string kernel_hash;
  std::vector<FileRecord> files;
  std::vector<DeviceRecord> devices;
  std::vector<CaseSummary> cases;
  bool paired = false;  ///< Measured in turns with its base.
};

/// A case's repeats, each with the calibration kernel's time beside it.
std::vector<Repeat> repeats_of(const Case& measured);

/// The step of the CUDA event timer where these times lie on its grid, and otherwise 0. It serves
/// for files that don't record a step.
double apparent_timer_step_ms(std::span<const double> times_ms);

RunSummary summarise_run(const Results& results, const std::string& origin);

/// Where both files come from one paired run, restates `candidate` by its sample-by-sample ratios
/// to `base`, which cancel whatever else the device was doing.
void apply_pairing(const Results& base, const Results& candidate, RunSummary& summary);

double typical_ms(const std::vector<Repeat>& repeats);
/// 0 unless every repeat has a calibration.
double typical_calibration_ms(const std::vector<Repeat>& repeats);

}  // namespace textune
