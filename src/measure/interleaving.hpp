#pragma once

#include <functional>
#include <span>

#include "measure/timing_policy.hpp"
#include "measure/workbench.hpp"

namespace textune {

/// The mean time of that many launches, each with the trial's in-out buffers restored and the cache
/// in the problem's state. `displaced` says that other kernels have run since this one last did.
Timing time_trial(Device& device, const Problem& problem, const Trial& trial, bool displaced,
                  int launches);

struct InterleavingHooks {
  /// Times the calibration kernel. Empty for none.
  std::function<double()> calibrate;
  /// Called before every sample, as a sign of life.
  std::function<void()> pulse;
  /// Given each trial's position and case, once, as soon as it stops being sampled.
  std::function<void(std::size_t, const Case&)> finished;
};

/// Launches each trial in turn, in a fresh order each round, so that drift hits them all alike.
/// A DeviceError of kind `fault` is thrown on; others become that trial's status.
void time_interleaved(Device& device, const Problem& problem, std::span<const Trial> trials,
                      const TimingPolicy& policy, const InterleavingHooks& hooks);

/// Launches the trials until an idle GPU has raised its clock, and at least for a few milliseconds.
void warm_up(Device& device, std::span<const Trial> trials);

/// Records a refusal or a failed allocation, which spoils this case but leaves the device usable.
void record_device_error(Case& failed, const DeviceError& error);

}  // namespace textune
