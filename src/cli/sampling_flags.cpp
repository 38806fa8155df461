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

void SamplingFlags::add_to(std::vector<Option>& options) {
  options.push_back(
      {"--processes", "Fresh worker processes that time each case (default: 3)", &processes});
  options.push_back(
      {"--samples", "Samples in each process (default: until the median is known)", &samples});
}

SweepOptions SamplingFlags::options() const {
  SweepOptions sweep;
  if (processes) sweep.processes = sampling_count("--processes", *processes, 100);
  if (samples) sweep.samples = sampling_count("--samples", *samples, 100'000);
  return sweep;
}

}  // namespace textune
