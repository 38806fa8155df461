#include "backends/cache_size.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <map>
#include <string>

namespace textune {
namespace {

std::int64_t host_cache_bytes() {
  if (const auto bytes = last_cache_bytes_of(allowed_cores(), "/sys/devices/system/cpu"))
    return bytes;
  // In a virtual machine this may be the whole socket's, which errs on the safe side.
  return std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L});
}

}  // namespace

std::vector<int> allowed_cores() {
  cpu_set_t allowed{};
  std::vector<int> cores;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed) != 0) cores.push_back(core);
  }
  return cores;
}

std::int64_t last_cache_bytes_of(std::span<const int> cores, const std::filesystem::path& cpus) {
  std::map<std::string, std::int64_t> kibibytes_by_sharers;
  for (const int core : cores) {
    std::int64_t largest = 0;
    std::string sharers;
    for (int index = 0;; ++index) {
      const auto cache = cpus / fmt::format("cpu{}/cache/index{}", core, index);
      std::int64_t kibibytes = 0;  // The file holds, for instance, "32768K".
      if (!(std::ifstream(cache / "size") >> kibibytes)) break;
      if (kibibytes <= largest) continue;
      largest = kibibytes;
      std::ifstream(cache / "shared_cpu_list") >> sharers;
    }
    kibibytes_by_sharers[sharers] = largest;
  }
  std::int64_t bytes = 0;
  for (const auto& [sharers, kibibytes] : kibibytes_by_sharers) bytes += kibibytes << 10;
  return bytes;
}

std::int64_t gpu_cache_bound_bytes(std::int64_t memory_bytes) {
  // A Radeon RX 6800 has the most for its memory, 128 MiB for 16 GiB, and an MI300X the most of
  // all. Rounding up makes good the memory that a driver keeps back.
  constexpr std::int64_t memory_per_cache_byte = 128;
  constexpr std::uint64_t largest_bytes = 256 << 20;
  const auto in_proportion = static_cast<std::uint64_t>(memory_bytes / memory_per_cache_byte);
  return static_cast<std::int64_t>(std::min(std::bit_ceil(in_proportion), largest_bytes));
}

std::int64_t last_cache_bytes(const DeviceInfo& device, std::int64_t reported_bytes) {
  if (device.kind == DeviceKind::cpu) {
    const std::int64_t bytes = host_cache_bytes();
    return bytes > 0 ? bytes : reported_bytes;
  }
  // An integrated GPU may share the processor's cache.
  return std::max({reported_bytes, gpu_cache_bound_bytes(device.limits.memory_bytes),
                   device.integrated ? host_cache_bytes() : 0});
}

}  // namespace textune
