#include "cli/sampling_flags.hpp"

#include <fmt/format.h>

#include "model/error.hpp"

namespace textune {
namespace {

int sampling_count(const char* flag, std::int64_t count, int most) {
  if (count < 1 || count > most) {
    throw InputError(fmt::format("{} {}: give a count from 1 to {}", flag, count, most));
  }
  return static_cast<int>(count);
}

}  // namespace

std::optional<int> process_count(const std::optional<std::int64_t>& flag) {
  return flag ? std::optional(sampling_count("--processes", *flag, most_processes)) : std::nullopt;
}

void SamplingFlags::add_to(std::vector<Option>& options) {
  options.push_back(
      {"--processes",
       "Fresh worker processes that time each case (default: 3, and up to 12 where it is noisy)",
       &processes});
  options.push_back(
      {"--samples", "Samples in each process (default: until the median is known)", &samples});
}

SweepOptions SamplingFlags::options() const {
  SweepOptions sweep;
  sweep.processes = process_count(processes).value_or(sweep.processes);
  // Either flag asks for a known amount of work.
  if (processes || samples) sweep.most_processes = sweep.processes;
  if (samples) sweep.samples = sampling_count("--samples", *samples, 100'000);
  return sweep;
}

}  // namespace textune
