#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "backends/backend.hpp"
#include "results/results.hpp"

// Decides which device measures which problem. That depends on the arguments alone and never on
// which is faster, so that the same command gives the same cases on the same devices.
namespace textune {

/// A device, and the problems that fall to it: those at `first`, `first + stride` and so on.
struct Lane {
  DeviceInfo device;
  std::size_t first = 0;
  std::size_t stride = 1;

  [[nodiscard]] std::size_t count(std::size_t problems) const;
};

/// `ids` has the syntax of `RunOptions::device`. Throws InputError or UnavailableError.
std::vector<DeviceInfo> choose_devices(const std::string& ids, bool require_gpu, Probes probes);

/// Deals the shard's problems out among the devices of each model.
std::vector<Lane> deal_lanes(const std::vector<DeviceInfo>& devices, const Shard& shard);

/// Whether the two have the same name and back end, and so would run a kernel alike.
bool same_model(const DeviceInfo& one, const DeviceInfo& other);

}  // namespace textune
