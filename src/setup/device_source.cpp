#include "setup/device_source.hpp"

#include "data/problem_data.hpp"
#include "setup/stopwatch.hpp"
#include "tuner/statistics.hpp"

namespace textune {

DeviceSource::DeviceSource(Device& device, KernelPool& kernels, const Input& input,
                           const HostImage& image)
    : device_(device),
      kernels_(kernels),
      input_(input),
      buffer_(upload(device, source_bytes(image))) {
  for (int level = 1; !input.builds_levels() && level < input.image.levels; ++level)
    upper_levels_.push_back(owned_levels_.emplace_back(upload(device, image.levels[level])).get());
}

double DeviceSource::time_upload_ms(const HostImage& image) const {
  const Bytes bytes = source_bytes(image);
  std::vector<double> times_ms;
  for (int round = 0; round < 3; ++round) {
    const Stopwatch clock;
    device_.write(*buffer_, 0, bytes);
    device_.finish();
    times_ms.push_back(1e3 * clock.elapsed_s());
  }
  return tuner::median(times_ms);
}

}  // namespace textune
