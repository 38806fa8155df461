#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "measure/timing_policy.hpp"
#include "measure/worker_process.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "results/results.hpp"

namespace textune {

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
  /// The device with its ceilings, if they are known yet, and the other processes that have been
  /// seen on it so far.
  [[nodiscard]] const DeviceRecord& record() const;
  /// Finds the device's copy bandwidth and texel rate, unless they are known. The cases that are
  /// measured afterwards have their shares of them.
  void find_ceilings();
  /// Takes the ceilings from an earlier part of the same run, so that they aren't measured again.
  void adopt(const DeviceRecord& record);

  /// How many variants can be compiled side by side, by threads or by processes.
  [[nodiscard]] std::size_t compile_width(const Problem& problem) const;
  /// Has several processes compile the variants, where the driver needs that. `measure` does so
  /// too, but only for its own variants.
  void prime(const Problem& problem, std::span<const Variant> variants);
  /// Compiles the variants as one batch, for later calls of `measure` on any of them.
  void compile(const Problem& problem, std::span<const Variant> variants);
  /// Whether the worker can compile one batch while it measures another. A CPU device can't, since
  /// its timings would suffer.
  [[nodiscard]] bool compiles_ahead() const;
  /// Compiles `batch`, and starts on `next` in the background. It needs `compiles_ahead`.
  void compile_ahead(const Problem& problem, std::span<const Variant> batch,
                     std::span<const Variant> next);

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
