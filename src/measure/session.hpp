#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "measure/timing_policy.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "results/results.hpp"

namespace textune {

struct WorkerOptions {
  /// The textune executable to start. An empty path means the `textune` beside the running program.
  std::filesystem::path program;
  /// The longest that verifying one variant, or one launch, may take. Loading data and compiling a
  /// batch get ten times as long.
  double timeout_s = 30;
  /// This is called with one line of text for each crash or hang.
  std::function<void(const std::string&)> on_fault;
};

/// Measures on one device, through a worker process that is started on demand and replaced after
/// a crash or hang. The worker keeps the latest problem's data, reference and programs. It dies
/// with the thread that started it, so use a session from one thread.
class Session {
 public:
  /// Receives each case as soon as it is finished, with its position among the variants.
  using CaseSink = std::function<void(std::size_t, const Case&)>;

  explicit Session(DeviceInfo device, WorkerOptions options = {});
  ~Session();

  [[nodiscard]] const DeviceInfo& device() const;
  /// The device with its ceilings (copy bandwidth and texel rate), which the first call measures,
  /// and the other processes that have been seen on it so far.
  const DeviceRecord& record();
  /// Takes the ceilings from an earlier part of the same run, so that they aren't measured again.
  void adopt(const DeviceRecord& record);

  /// Compiles the variants as one batch, for later calls of `measure` on any of them.
  void compile(const Problem& problem, std::span<const Variant> variants);
  /// Lets a GPU's worker compile a later batch while it measures. Returns at once, and does
  /// nothing on a CPU device, whose timings would suffer.
  void compile_ahead(const Problem& problem, std::span<const Variant> variants);

  /// Compiles what is missing as one batch, verifies, and times the group interleaved. Returns a
  /// case for each variant, in order: a refusal, fault or hang is its status. Throws InputError
  /// for bad data files, and UnavailableError where no worker can open the device.
  std::vector<Case> measure(const Problem& problem, std::span<const Variant> variants,
                            const TimingPolicy& policy, const CaseSink& sink = {});
  /// Like `measure`, once in each of several fresh workers, with the samples pooled.
  std::vector<Case> measure_afresh(const Problem& problem, std::span<const Variant> variants,
                                   const TimingPolicy& policy, int processes);
  /// Takes exactly `rounds` samples of each variant. The variants stay prepared for the next call
  /// with the same ones, so that two sessions can take turns every few milliseconds.
  std::vector<Case> sample(const Problem& problem, std::span<const Variant> variants, int rounds);

  /// How the second problem's output differs from the first's, by more than rounding explains, when
  /// each runs its variant with exact fetches. It is empty where they agree.
  std::string output_difference(const std::array<Problem, 2>& problems,
                                const std::array<Variant, 2>& variants);

  /// Ends the worker; the next call starts a fresh one.
  void restart();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace textune
