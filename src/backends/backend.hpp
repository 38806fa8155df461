#pragma once

#include <memory>
#include <string>
#include <vector>

#include "setup/device.hpp"

// What discovery asks of each back end. No CUDA or OpenCL type crosses this header.
namespace textune {

struct Survey {
  /// Usable devices. OpenCL's are not yet probed, since that costs a compile for each.
  std::vector<DeviceInfo> devices;
  /// Software that is missing, with what was looked for and what to install.
  std::vector<std::string> missing;
  /// GPUs that are there but can't be used, with the reason.
  std::vector<std::string> unusable;
};

Survey survey_cuda();
std::unique_ptr<Device> open_cuda(int index);
/// Empty where there is any NVRTC at all; else what was looked for and what to install.
std::string missing_nvrtc();

Survey survey_opencl();
/// From the disk cache where it can be, else by running the probes.
DeviceInfo probed_opencl_info(int index);
std::unique_ptr<Device> open_opencl(int index);

}  // namespace textune
