#include "backends/vulkan/api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "backends/search_paths.hpp"
#include "backends/shared_library.hpp"
#include "model/error.hpp"

namespace textune::vulkan {
namespace {

/// The loader reads these variables when it starts. The user's own settings win.
void configure_loader() {
  // Mesa's layer only sorts devices, and complains on stderr wherever there is no desktop.
  setenv("NODEVICE_SELECT", "1", 0);
  const auto own_drivers = checkout_environment() / "conda/share/vulkan/icd.d";
  const bool chosen = !path_in("VK_DRIVER_FILES").empty() || !path_in("VK_ICD_FILENAMES").empty();
  if (!chosen && !starting_with(own_drivers, "").empty())
    setenv("VK_ADD_DRIVER_FILES", own_drivers.c_str(), 0);
}

PFN_vkGetInstanceProcAddr open_loader() {
  const auto given = path_in("TEXTUNE_VULKAN");
  const std::string name = given.empty() ? "libvulkan.so.1" : given;
  std::string why_not;
  const auto library = SharedLibrary::open(name, why_not);
  if (!library) {
    throw UnavailableError(SharedLibrary::is_absent(name, why_not)
                               ? "Vulkan: there is no loader " + name +
                                     "; install one (apt install libvulkan1)"
                               : "Vulkan: " + SharedLibrary::describe_failure(name, why_not));
  }
  PFN_vkGetInstanceProcAddr entry = nullptr;
  library->require("vkGetInstanceProcAddr", entry);
  return entry;
}

/// Keeps the loader's complaints about drivers, and prints what validation layers report. The types
/// of its parameters differ between versions of the bindings.
constexpr auto on_message = [](auto /*severity*/, auto kinds, const auto* message,
                               void* broken_drivers) -> vk::Bool32 {
  const std::string text = message->pMessage;
  if (static_cast<std::uint32_t>(kinds) != VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT) {
    fmt::print(stderr, "textune: Vulkan validation: {}\n", text);
  } else if (text.find(".so") != std::string::npos && text.find(": ") != std::string::npos &&
             text.find("ignoring") == std::string::npos) {
    auto& broken = *static_cast<std::vector<std::string>*>(broken_drivers);
    const std::string note = SharedLibrary::describe_failure("a driver", text);
    if (std::ranges::count(broken, note) == 0) broken.push_back(note);
  }
  return VK_FALSE;
};

void create_instance(Loader& made) {
  using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
  using Kind = vk::DebugUtilsMessageTypeFlagBitsEXT;
  const vk::DebugUtilsMessengerCreateInfoEXT listener{
      .messageSeverity = Severity::eWarning | Severity::eError,
      .messageType = Kind::eGeneral | Kind::eValidation,
      .pfnUserCallback = on_message,
      .pUserData = &made.broken_drivers};
  const char* const labels = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  for (const auto& extension : made.context.enumerateInstanceExtensionProperties())
    made.has_labels |= std::string_view(extension.extensionName.data()) == labels;
  const vk::ApplicationInfo application{.pApplicationName = "textune",
                                        .apiVersion = VK_API_VERSION_1_3};
  made.instance = made.context.createInstance({.pNext = made.has_labels ? &listener : nullptr,
                                               .pApplicationInfo = &application,
                                               .enabledExtensionCount = made.has_labels ? 1U : 0U,
                                               .ppEnabledExtensionNames = &labels});
  if (made.has_labels) std::ignore = made.instance.createDebugUtilsMessengerEXT(listener).release();
}

std::unique_ptr<Loader> load() {
  configure_loader();
  std::unique_ptr<Loader> made(new Loader{vk::raii::Context(open_loader())});
  try {
    create_instance(*made);
  } catch (const vk::IncompatibleDriverError&) {  // There is no driver, and so no device.
  } catch (const vk::SystemError& error) {
    throw UnavailableError(fmt::format(
        "Vulkan: the loader doesn't start ({}); see whether `vulkaninfo` works", error.what()));
  }
  return made;
}

}  // namespace

const Loader& loader() {
  // It is never destroyed, since a driver may have shut down by the time the program exits.
  static const Loader& loaded = *load().release();
  return loaded;
}

DeviceError device_error(const vk::SystemError& error) {
  using enum DeviceError::Kind;
  switch (static_cast<vk::Result>(error.code().value())) {
    case vk::Result::eErrorOutOfDeviceMemory:
    case vk::Result::eErrorOutOfHostMemory:
    case vk::Result::eErrorTooManyObjects:
      return {out_of_memory, error.what()};
    case vk::Result::eErrorDeviceLost:
      return {fault, fmt::format("the device was lost ({})", error.what())};
    default:
      return {refused, error.what()};
  }
}

}  // namespace textune::vulkan
