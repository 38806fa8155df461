#pragma once

#include <memory>

#include "backends/opencl/platform.hpp"
#include "setup/device.hpp"

namespace textune::opencl {

std::unique_ptr<Device> make_device(const ListedDevice& listed);

}  // namespace textune::opencl
