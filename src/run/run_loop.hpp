#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "measure/session.hpp"
#include "results/results.hpp"
#include "setup/stopwatch.hpp"
#include "spec/spec.hpp"

// The loop over problems that sweep, tune and rerun share: devices, shards, the journal, progress
// and the results file.
namespace textune {

struct RunOptions {
  /// The results file, beside which the journal lies. If the path is empty, neither is written.
  std::filesystem::path output;
  /// One id, several with commas, "all" for every GPU, or empty for the default. Devices of one
  /// model share the problems between them; each model measures them all.
  std::string device;
  bool require_gpu = false;
  std::optional<Shard> shard;
  bool resume = false;
  bool quiet = false;  ///< Keeps progress and notes off standard error.
  WorkerOptions worker;
  /// If set, this receives the results so far when Ctrl-C is about to end the process.
  std::function<void(const Results&)> on_interrupt;
  Stopwatch since_start;  ///< A time budget counts from the making of these options.
};

/// A list of problems that are built on demand. `at` is called from one thread at a time.
struct ProblemList {
  std::size_t size = 0;
  std::function<SpecProblem(std::size_t)> at;
};
ProblemList problem_list(const Spec& spec, const DeviceInfo& device);

/// One problem's turn on one device.
struct ProblemRun {
  const Problem& problem;
  const std::vector<Pins>& pins;
  std::size_t position;  ///< The problem's position in the ProblemList.
  int pass;              ///< Passes over the problems are counted from 0.
  Session& session;
  /// The problem's cases so far, also from before a resume, in the order of first recording.
  const std::vector<Case>& cases;
  /// Journals a case and puts it in `cases`, in the place of any with the same id.
  std::function<void(const Case&)> record;
  /// Tells the progress bar what share of this turn is done.
  std::function<void(double)> advance;
  /// Prints a line on standard error without garbling the progress bar.
  std::function<void(const std::string&)> tell;
  /// How long the run took to get to this turn, if it is the device's first, and otherwise 0.
  double start_up_s = 0;
};

struct RunPlan {
  std::string command;  ///< "sweep", "tune" or "rerun"
  /// The results and the journal carry this hash. A journal is resumed only if its hash and its
  /// `settings` match the run's.
  std::string spec_hash;
  std::string settings;  ///< The flags that change the results, such as "--budget 60s".
  /// The files that the problems read. A journal is resumed only if their contents are unchanged.
  std::vector<FileRecord> files;
  /// Lists the problems. It is called once for each model of device, before any work.
  std::function<ProblemList(const DeviceInfo&)> problems;
  bool reads_textures = true;  ///< If it is false, the devices' textures are not probed.
  /// How often each problem gets a turn. Each pass over the problems has a fresh worker.
  int passes = 1;
  /// If set, this says whether a problem with these cases gets another turn after so many passes.
  std::function<bool(std::span<const Case>, int)> needs_another_pass;
  /// Takes one turn of one problem, on the device's own thread. What the last turn returns is the
  /// problem's `best`.
  std::function<std::optional<Best>(ProblemRun&)> work;
  /// Receives each problem's winner in turn, also those that a resumed run kept. It may be empty.
  std::function<void(const Best&, std::span<const Case>, const DeviceInfo&)> note_best;
};

/// Throws InputError, before any work, for an output that can't be written or that another run is
/// writing, and for a journal that `resume` must not use.
Results run_problems(const RunPlan& plan, const RunOptions& options);

/// Why the run counts as a failed check, if it does: wrong output, or a problem with no `ok` case.
std::optional<std::string> failed_check(const Results& results);

}  // namespace textune
