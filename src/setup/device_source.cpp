#include "setup/device_source.hpp"

#include <algorithm>

#include "data/problem_data.hpp"
#include "setup/stopwatch.hpp"
#include "tuner/statistics.hpp"

namespace textune {

DeviceSource::DeviceSource(Device& device, KernelPool& kernels, const Input& input,
                           const HostImage& image)
    : device_(device),
      kernels_(kernels),
      input_(input),
      owned_(upload(device, source_bytes(image))),
      buffer_(owned_.get()) {
  for (int level = 1; !input.builds_levels() && level < input.image.levels; ++level)
    upper_levels_.push_back(owned_levels_.emplace_back(upload(device, image.levels[level])).get());
}

DeviceSource::DeviceSource(Device& device, KernelPool& kernels, const Input& input,
                           const Buffer& buffer, std::vector<const Buffer*> upper_levels)
    : device_(device),
      kernels_(kernels),
      input_(input),
      buffer_(&buffer),
      upper_levels_(std::move(upper_levels)) {}

void DeviceSource::move_to(const Buffer& buffer, std::span<const Buffer* const> upper_levels) {
  buffer_ = &buffer;
  // Stages point into this list, so it stays where it is.
  std::ranges::copy(upper_levels, upper_levels_.begin());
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
