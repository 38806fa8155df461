#include "measure/sample_log.hpp"

#include "measure/case_timing.hpp"
#include "tuner/statistics.hpp"

namespace textune {

void SampleLog::add(const Sample& sample, std::optional<double> calibration_ms) {
  if (sample.launches != launches_) all_ = unthrottled_ = {};
  launches_ = sample.launches;
  step_ms_ = sample.step_ms;
  const Timing& timing = sample.timing;
  const auto add_to = [&](Series& series) {
    series.times_ms.push_back(timing.time_ms);
    if (calibration_ms) series.calibration_ms.push_back(*calibration_ms);
    if (timing.clock_mhz) series.clocks_mhz.push_back(*timing.clock_mhz);
  };
  add_to(all_);
  if (!timing.throttled) add_to(unthrottled_);
}

const SampleLog::Series& SampleLog::counted() const {
  constexpr std::size_t enough = 3;
  return unthrottled_.times_ms.size() >= enough ? unthrottled_ : all_;
}

void SampleLog::write_to(Case& measured) const {
  if (taken() == 0) return;
  measured.samples_ms = counted().times_ms;
  measured.calibration_ms = counted().calibration_ms;
  measured.process_samples = {static_cast<int>(measured.samples_ms.size())};
  measured.throttled_samples = taken() - static_cast<int>(unthrottled_.times_ms.size());
  measured.launches_per_sample = launches_;
  measured.timer_step_ms = step_ms_;
  if (!counted().clocks_mhz.empty()) measured.sm_clock_mhz = tuner::median(counted().clocks_mhz);
  summarise_samples(measured);
}

}  // namespace textune
