#include "backends/device_kernels.hpp"

#include <algorithm>

namespace textune {

std::unique_ptr<Program> build_device_kernel(Device& device, const std::string& path) {
  return device.build(std::string(device_kernel_files().at(path)), {});
}

CacheFlusher::CacheFlusher(Device& device)
    : device_(device), program_(build_device_kernel(device, "device/flush_cache.h")) {
  constexpr std::int64_t sector_bytes = 32;
  // Twice over, since replacement is not strictly by age.
  const std::int64_t size_bytes = std::max<std::int64_t>(2 * device.info().l2_bytes, 1 << 20);
  const Limits& limits = device.info().limits;
  const int threads = std::min({256, limits.max_threads, limits.max_block[0]});
  const std::int64_t block_bytes = threads * sector_bytes;
  const auto blocks = ceil_div(std::min(size_bytes, limits.max_allocation_bytes / 2), block_bytes);
  buffer_ = device.allocate(blocks * block_bytes);
  device.fill(*buffer_, blocks * block_bytes, 1);
  launch_ = {program_.get(), "flush_cache", {blocks, 1, 1}, {threads, 1, 1}, {buffer_.get()}};
}

void CacheFlusher::flush() { device_.launch(launch_); }

}  // namespace textune
