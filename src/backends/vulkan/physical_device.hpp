#pragma once

#include <string>
#include <vector>

#include "backends/backend.hpp"
#include "backends/vulkan/api.hpp"

namespace textune::vulkan {

using Features =
    vk::StructureChain<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                       vk::PhysicalDeviceVulkan12Features, vk::PhysicalDeviceVulkan13Features,
                       vk::PhysicalDeviceCustomBorderColorFeaturesEXT,
                       vk::PhysicalDeviceNonSeamlessCubeMapFeaturesEXT>;

/// A device as its driver describes it.
struct ListedDevice {
  vk::raii::PhysicalDevice handle;
  DeviceInfo info;
  /// Why textune can't use the device, and what to do. It is empty for a usable one.
  std::string why_unusable;
  std::uint32_t api_version = 0;
  vk::PhysicalDeviceLimits limits;
  std::uint32_t queue_family = 0;
  std::uint32_t timestamp_bits = 0;
  /// Kernels can ask that NaN and infinity be kept in floats of up to this many bits, unless it is
  /// 0.
  int keeps_nan_bits = 0;
};

Survey survey();
const ListedDevice& listed_device(int index);
/// The device with what its probes found, which come from the disk cache where they can.
ListedDevice probed_device(int index);

/// Opens the device with every feature that textune uses and that it has.
vk::raii::Device open_logical_device(const ListedDevice& listed);

}  // namespace textune::vulkan
