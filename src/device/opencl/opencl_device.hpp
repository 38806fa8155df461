#pragma once

#include <memory>

#include "device/device.hpp"
#include "device/opencl/platform.hpp"

namespace textune::opencl {

std::unique_ptr<Device> make_device(const ListedDevice& listed);

}  // namespace textune::opencl
