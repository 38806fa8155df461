#pragma once

#include <map>
#include <string>

#include "backends/vulkan/api.hpp"

namespace textune::vulkan {

/// Refuses a format that Vulkan has no name for.
vk::Format texel_format(Format format);
/// The unsigned integers as which a storage image holds texels of this many bytes.
vk::Format storage_format(int texel_bytes);
bool reads_integers(Format format);

/// The formats that the device lacks, in the form of `DeviceInfo::lacks_formats`.
std::map<std::string, std::string> lacking_formats(const vk::raii::PhysicalDevice& device);

}  // namespace textune::vulkan
