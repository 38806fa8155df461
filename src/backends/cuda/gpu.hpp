#pragma once

#include <memory>
#include <string>

#include "backends/cuda/compiler.hpp"
#include "backends/cuda/driver.hpp"
#include "setup/device.hpp"

namespace textune::cuda {

/// A usable GPU as the driver describes it. Describing one creates no context.
struct Gpu {
  CUdevice handle;
  std::string pci_bus_id;
  DeviceInfo info;
  Compiler compiler;
  bool exclusive = false;  ///< Its compute mode admits one process at a time.
};

/// Call this only after cuInit. Throws UnavailableError with the GPU's name and why it can't be
/// used.
Gpu describe_gpu(int index);

std::unique_ptr<Device> make_device(const Gpu& gpu);

}  // namespace textune::cuda
