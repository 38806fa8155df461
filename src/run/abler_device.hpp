#pragma once

#include <optional>
#include <string>

#include "model/device_info.hpp"
#include "spec/spec.hpp"

namespace textune {

struct AblerDevice {
  DeviceInfo device;
  std::string lack;  ///< Why the first device can't do one of the things that this one can.
};

/// Looks for another device, where the spec asks for textures that `device` lacks. A problem asks
/// for the variants that it pins or, if it pins none, for its image behind the hardware filter.
std::optional<AblerDevice> find_abler_device(Spec spec, const DeviceInfo& device);

}  // namespace textune
