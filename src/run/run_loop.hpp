#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "measure/session.hpp"
#include "results/results.hpp"
#include "spec/spec.hpp"

// The loop over problems that sweep, tune and rerun share: devices, shards, the journal, progress
// and the results file.
namespace textune {

struct RunOptions {
  /// The results file; the journal lies beside it. Empty: neither is written.
  std::filesystem::path output;
  /// One id, several with commas, "all" for every GPU, or empty for the default. Devices of one
  /// model share the problems between them; each model measures them all.
  std::string device;
  bool require_gpu = false;
  std::optional<Shard> shard;
  bool resume = false;
  bool quiet = false;  ///< No progress or notes on standard error.
  WorkerOptions worker;
  /// Given what has been measured, when Ctrl-C is about to end the process. May be empty.
  std::function<void(const Results&)> on_interrupt;
};

/// Problems by position. `at` is called from one thread at a time.
struct ProblemList {
  std::size_t size = 0;
  std::function<SpecProblem(std::size_t)> at;
};
ProblemList problem_list(const Spec& spec, const DeviceInfo& device);

/// One problem's turn on one device.
struct ProblemRun {
  const Problem& problem;
  const std::vector<Pins>& pins;
  std::size_t position;  ///< In the list.
  int pass;              ///< From 0.
  Session& session;
  /// What is recorded of this problem, by a resumed run too, in the order of first recording.
  const std::vector<Case>& cases;
  /// Journals a case and puts it in `cases`, in the place of any with the same id.
  std::function<void(const Case&)> record;
  /// Tells the progress bar what share of this turn is done.
  std::function<void(double)> advance;
  /// Prints a line on standard error, clear of the progress bar.
  std::function<void(const std::string&)> tell;
};

struct RunPlan {
  std::string command;  ///< "sweep", "tune" or "rerun"
  /// Results and journal carry these. A journal is resumed only where both match.
  std::string spec_hash;
  std::string settings;           ///< Flags that change the results, such as "--budget 60s".
  std::vector<FileRecord> files;  ///< Those that the problems read, which must match too.
  /// Called once for each model of device, before any work.
  std::function<ProblemList(const DeviceInfo&)> problems;
  /// How often each problem gets a turn. Each pass over the problems has a fresh worker.
  int passes = 1;
  /// Whether a problem with these cases gets another turn, after that many passes. May be empty.
  std::function<bool(std::span<const Case>, int)> wants_more;
  /// Called on the device's own thread. What its last turn returns is the problem's `best`.
  std::function<std::optional<Best>(ProblemRun&)> work;
  /// Told of each problem's winner in turn, those that a resumed run kept too. May be empty.
  std::function<void(const Best&, std::span<const Case>, const DeviceInfo&)> note_best;
};

/// Throws InputError, before any work, for an output that can't be written or that another run is
/// writing, and for a journal that `resume` must not use.
Results run_problems(const RunPlan& plan, const RunOptions& options);

/// Why the run counts as a failed check, if it does: wrong output, or a problem with no `ok` case.
std::optional<std::string> failed_check(const Results& results);

}  // namespace textune
