#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "model/device_info.hpp"

// OpenCL has one query for a cache's size, which drivers answer with any level, or with 0. Vulkan
// has no query at all.
namespace textune {

/// The cores that this process may run on.
std::vector<int> allowed_cores();

/// The total size of these cores' last-level caches, as Linux describes them under `cpus`, which is
/// /sys/devices/system/cpu. It is 0 where nothing is described.
std::int64_t last_cache_bytes_of(std::span<const int> cores, const std::filesystem::path& cpus);

/// An upper bound on the last-level cache of any known GPU with this much memory.
std::int64_t gpu_cache_bound_bytes(std::int64_t memory_bytes);

/// The size of the device's last-level cache or, on a GPU, a bound that it doesn't exceed.
std::int64_t last_cache_bytes(const DeviceInfo& device, std::int64_t reported_bytes);

}  // namespace textune
