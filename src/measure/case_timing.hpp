#pragma once

#include "results/results.hpp"

namespace textune {

/// Whether a variant with this status gave the right output, and so is worth timing.
constexpr bool is_timed(Status status) {
  return status == Status::ok || status == Status::over_error;
}

/// Works out `time_ms` and `interval_ms` from the samples and the timer's step.
void summarise_samples(Case& measured);

/// Adds the samples that another worker process took of the same case. If the case failed in that
/// process, the pooled case fails too.
void pool_process(Case& pooled, const Case& later);

/// Sets the case's shares of the device's copy bandwidth and cached texel rate.
void set_ceiling_shares(Case& measured, const DeviceRecord& device);

}  // namespace textune
