#pragma once

#include <functional>
#include <span>

#include "measure/timing_policy.hpp"
#include "measure/workbench.hpp"

namespace textune {

/// The mean time of that many launches. Before each, the trial's in-out buffers are restored and
/// the cache is warm or cold, as the problem asks. `displaced` says that other kernels have run
/// since this one last did.
Timing time_trial(Device& device, const Problem& problem, const Trial& trial, bool displaced,
                  int launches);

struct InterleavingHooks {
  /// Times the calibration kernel. Leave it empty to run none.
  std::function<double()> calibrate;
  /// This is called before every sample, so that the worker can show that it is alive.
  std::function<void()> pulse;
  /// This is called once for each trial, with its position and case, as soon as its sampling ends.
  std::function<void(std::size_t, const Case&)> finished;
};

/// Launches each trial in turn, in a fresh order each round, so that drift hits them all alike. A
/// DeviceError of kind `fault` is rethrown, and any other becomes that trial's status.
void time_interleaved(Device& device, const Problem& problem, std::span<const Trial> trials,
                      const TimingPolicy& policy, const InterleavingHooks& hooks);

/// Launches the trials until an idle GPU has raised its clock, and at least for a few milliseconds.
void warm_up(Device& device, std::span<const Trial> trials);

/// Records a refusal or a failed allocation, which spoils this case but leaves the device usable.
void record_device_error(Case& failed, const DeviceError& error);

}  // namespace textune
