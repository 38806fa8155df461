#pragma once

#define VK_NO_PROTOTYPES
#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0
#define VULKAN_HPP_NO_CONSTRUCTORS  // So that structs take designated initialisers.
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

#include "setup/device.hpp"

namespace textune::vulkan {

/// The process's one connection to the loader and its drivers.
struct Loader {
  vk::raii::Context context;
  vk::raii::Instance instance{nullptr};
  bool has_labels = false;
  /// What the loader said of each driver that is installed and fails to load.
  std::vector<std::string> broken_drivers;
};
/// Loads libvulkan on the first call. Throws UnavailableError, which says what to install.
const Loader& loader();

/// The DeviceError that a failed Vulkan call stands for.
DeviceError device_error(const vk::SystemError& error);

/// Runs `calls`, and turns Vulkan's exceptions into DeviceErrors.
template <class Calls>
auto checked(const Calls& calls) {
  try {
    return calls();
  } catch (const vk::SystemError& error) {
    throw device_error(error);
  }
}

}  // namespace textune::vulkan
