#pragma once

#include <memory>

#include "backends/vulkan/physical_device.hpp"

namespace textune::vulkan {

std::unique_ptr<Device> make_device(const ListedDevice& listed);

}  // namespace textune::vulkan
