#pragma once

#include <optional>

#include "results/results.hpp"

// The disk cache keeps each device's ceilings for the rest of the day. They are timings, so one
// that was disturbed must not last for good.
namespace textune {

std::optional<DeviceRecord> known_ceilings(const DeviceInfo& device);
/// Keeps nothing that was measured while another process used the device.
void keep_ceilings(const DeviceRecord& record);

}  // namespace textune
