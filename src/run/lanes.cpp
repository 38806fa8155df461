#include "run/lanes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "backends/discovery.hpp"
#include "model/error.hpp"

namespace textune {
namespace {

/// Those of the default device's back end, since OpenCL lists NVIDIA's GPUs a second time.
std::vector<DeviceInfo> all_like_the_default(bool require_gpu, Probes probes) {
  const DeviceInfo best = choose_device("", require_gpu, probes);
  if (best.kind == DeviceKind::cpu) return {best};
  std::vector<DeviceInfo> devices;
  for (const DeviceInfo& device : discover_devices().devices) {
    if (device.kind == best.kind && device.backend == best.backend) {
      devices.push_back(choose_device(device.id, require_gpu, probes));
    }
  }
  return devices;
}

}  // namespace

std::size_t Lane::count(std::size_t problems) const {
  return first < problems ? (problems - first - 1) / stride + 1 : 0;
}

std::vector<DeviceInfo> choose_devices(const std::string& ids, bool require_gpu, Probes probes) {
  if (ids.empty()) return {choose_device("", require_gpu, probes)};
  if (ids == "all") return all_like_the_default(require_gpu, probes);
  std::vector<DeviceInfo> devices;
  std::istringstream list(ids);
  for (std::string id; std::getline(list >> std::ws, id, ',');) {
    if (id.empty()) continue;
    DeviceInfo device = choose_device(id, require_gpu, probes);
    if (std::ranges::find(devices, device.id, &DeviceInfo::id) != devices.end()) {
      throw InputError(
          fmt::format("--device {}: {} is there twice; name each device once", ids, id));
    }
    devices.push_back(std::move(device));
  }
  if (devices.empty())
    throw InputError(fmt::format("--device {}: name a device, such as cuda:0", ids));
  return devices;
}

bool same_model(const DeviceInfo& one, const DeviceInfo& other) {
  return one.name == other.name && one.backend == other.backend;
}

std::vector<Lane> deal_lanes(const std::vector<DeviceInfo>& devices, const Shard& shard) {
  const auto shards = static_cast<std::size_t>(shard.count);
  std::vector<Lane> lanes;
  for (auto device = devices.begin(); device != devices.end(); ++device) {
    const auto alike_before = [&](auto end) {
      return static_cast<std::size_t>(
          std::count_if(devices.begin(), end,
                        [&](const DeviceInfo& other) { return same_model(*device, other); }));
    };
    lanes.push_back({*device, static_cast<std::size_t>(shard.index) + shards * alike_before(device),
                     shards * alike_before(devices.end())});
  }
  return lanes;
}

}  // namespace textune
