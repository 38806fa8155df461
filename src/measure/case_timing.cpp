#include "measure/case_timing.hpp"

#include "tuner/statistics.hpp"

namespace textune {
namespace {

/// The coarsest samples set the step, and the clock is a mean over all of them.
void pool_conditions(Case& pooled, const Case& later) {
  if (later.samples_ms.empty()) return;
  const auto before = static_cast<double>(pooled.samples_ms.size());
  const auto added = static_cast<double>(later.samples_ms.size());
  if (before == 0 || later.timer_step_ms > pooled.timer_step_ms) {
    pooled.launches_per_sample = later.launches_per_sample;
    pooled.timer_step_ms = later.timer_step_ms;
  }
  if (const std::optional<double> mhz = later.sm_clock_mhz) {
    pooled.sm_clock_mhz =
        (before * pooled.sm_clock_mhz.value_or(*mhz) + added * *mhz) / (before + added);
  }
}

}  // namespace

void summarise_samples(Case& measured) {
  if (measured.samples_ms.empty()) return;
  measured.time_ms = tuner::median(measured.samples_ms);
  measured.interval_ms =
      tuner::widened_to_step(measured.timer_step_ms, tuner::median_interval(measured.samples_ms));
}

void pool_process(Case& pooled, const Case& later) {
  if (!is_timed(later.status)) {
    pooled.status = later.status;
    pooled.reason = later.reason;
  }
  pool_conditions(pooled, later);
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(pooled.samples_ms, later.samples_ms);
  append(pooled.process_samples, later.process_samples);
  append(pooled.calibration_ms, later.calibration_ms);
  if (pooled.calibration_ms.size() != pooled.samples_ms.size()) pooled.calibration_ms.clear();
  pooled.throttled_samples += later.throttled_samples;

  // The shares follow the median.
  const double time_before_ms = pooled.time_ms;
  summarise_samples(pooled);
  for (std::optional<double>* share : {&pooled.bandwidth_share, &pooled.texel_rate_share}) {
    if (*share && pooled.time_ms > 0) **share *= time_before_ms / pooled.time_ms;
  }
}

void set_ceiling_shares(Case& measured, const DeviceRecord& device) {
  if (measured.samples_ms.empty() || measured.time_ms <= 0) return;
  const double billions_per_s = 1e-6 / measured.time_ms;
  if (device.copy_gb_per_s) {
    const auto bytes =
        static_cast<double>(measured.source_bytes + measured.table_bytes + measured.output_bytes);
    measured.bandwidth_share = bytes * billions_per_s / *device.copy_gb_per_s;
  }
  if (device.cached_gtexels_per_s && measured.fetches > 0) {
    measured.texel_rate_share = measured.fetches * billions_per_s / *device.cached_gtexels_per_s;
  }
}

}  // namespace textune
