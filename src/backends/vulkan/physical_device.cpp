#include "backends/vulkan/physical_device.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "backends/cache_size.hpp"
#include "backends/vulkan/backend.hpp"
#include "backends/vulkan/formats.hpp"
#include "backends/vulkan/slang.hpp"
#include "model/error.hpp"

namespace textune::vulkan {
namespace {

using CustomBorders = vk::PhysicalDeviceCustomBorderColorFeaturesEXT;
using CubeSeams = vk::PhysicalDeviceNonSeamlessCubeMapFeaturesEXT;

bool has_extension(const vk::raii::PhysicalDevice& device, std::string_view name) {
  return std::ranges::any_of(device.enumerateDeviceExtensionProperties(), [&](const auto& offered) {
    return offered.extensionName.data() == name;
  });
}

/// The features that no kernel of textune's can do without, by their names in the specification.
std::map<std::string_view, vk::Bool32*> required_features(Features& features) {
  auto& core = features.get<vk::PhysicalDeviceFeatures2>().features;
  auto& v11 = features.get<vk::PhysicalDeviceVulkan11Features>();
  auto& v12 = features.get<vk::PhysicalDeviceVulkan12Features>();
  return {{"shaderInt16", &core.shaderInt16},
          {"shaderInt64", &core.shaderInt64},
          {"storageBuffer16BitAccess", &v11.storageBuffer16BitAccess},
          {"uniformAndStorageBuffer16BitAccess", &v11.uniformAndStorageBuffer16BitAccess},
          {"storageBuffer8BitAccess", &v12.storageBuffer8BitAccess},
          {"uniformAndStorageBuffer8BitAccess", &v12.uniformAndStorageBuffer8BitAccess},
          {"shaderInt8", &v12.shaderInt8},
          {"scalarBlockLayout", &v12.scalarBlockLayout},
          {"bufferDeviceAddress", &v12.bufferDeviceAddress},
          {"maintenance4", &features.get<vk::PhysicalDeviceVulkan13Features>().maintenance4}};
}

Features offered_features(const vk::raii::PhysicalDevice& device) {
  Features features;
  if (!has_extension(device, VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME))
    features.unlink<CustomBorders>();
  if (!has_extension(device, VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME))
    features.unlink<CubeSeams>();
  (*device).getFeatures2(&features.get<vk::PhysicalDeviceFeatures2>(), *device.getDispatcher());
  return features;
}

std::map<Feature, std::string> declared_lacks(const Features& features) {
  const auto& core = features.get<vk::PhysicalDeviceFeatures2>().features;
  std::map<Feature, std::string> lacks{
      {Feature::chosen_pitch, "the driver chooses a linear image's pitch, so pitch2d is a copy"},
      {Feature::texel_coordinates, "Vulkan takes coordinates in texels only in 1D and 2D samples"}};
  for (const auto& [feature, has, name] :
       {std::tuple{Feature::f64, core.shaderFloat64, "shaderFloat64"},
        {Feature::anisotropy, core.samplerAnisotropy, "samplerAnisotropy"},
        {Feature::cubemaps, core.imageCubeArray, "imageCubeArray"},
        {Feature::block_compression, core.textureCompressionBC, "textureCompressionBC"},
        {Feature::border_colour, features.get<CustomBorders>().customBorderColors,
         VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME},
        {Feature::cube_seams, features.get<CubeSeams>().nonSeamlessCubeMap,
         VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME}}) {
    if (has == VK_FALSE) lacks[feature] = fmt::format("the device lacks {}", name);
  }
  return lacks;
}

std::map<std::string, Extent> largest_boxes(const vk::PhysicalDeviceLimits& has) {
  const std::int64_t line = has.maxImageDimension1D;
  const std::int64_t side = has.maxImageDimension2D;
  const std::int64_t depth = has.maxImageDimension3D;
  const std::int64_t face = has.maxImageDimensionCube;
  const std::int64_t layers = has.maxImageArrayLayers;
  const std::map<std::string, Extent> images{{"1d", {line, 1, 1}},
                                             {"1d_array", {line, 1, layers}},
                                             {"2d", {side, side, 1}},
                                             {"2d_array", {side, side, layers}},
                                             {"3d", {depth, depth, depth}},
                                             {"cube", {face, face, 6}},
                                             {"cube_array", {face, face, layers}}};
  std::map<std::string, Extent> boxes{{"linear", {has.maxTexelBufferElements, 1, 1}},
                                      {"pitch2d", {side, side, 1}},
                                      {"gather", {side, side, 1}}};
  for (const auto& [type, box] : images) {
    for (const char* prefix : {"", "mipmapped_", "surface_"}) boxes[prefix + type] = box;
  }
  return boxes;
}

Limits limits_of(const ListedDevice& listed, std::int64_t most_allocation_bytes) {
  const vk::PhysicalDeviceLimits& has = listed.limits;
  constexpr std::int64_t most_blocks = 2147483647;  // A larger grid is dispatched in parts.
  Limits limits{.max_box = largest_boxes(has),
                .base_alignment_bytes = static_cast<std::int64_t>(std::max<vk::DeviceSize>(
                    {has.minTexelBufferOffsetAlignment, has.minUniformBufferOffsetAlignment, 16})),
                .pitch_alignment_bytes = 16,
                .shared_bytes = has.maxComputeSharedMemorySize,
                .constant_bytes = std::min<std::int64_t>(has.maxUniformBufferRange, 64 << 10),
                .max_threads = static_cast<int>(has.maxComputeWorkGroupInvocations),
                .max_grid = {most_blocks, most_blocks, most_blocks},
                .max_anisotropy = static_cast<int>(has.maxSamplerAnisotropy),
                .max_lod_bias = std::min<double>(has.maxSamplerLodBias, Limits{}.max_lod_bias)};
  std::ranges::copy(has.maxComputeWorkGroupSize, limits.max_block.begin());
  const vk::PhysicalDeviceMemoryProperties memory = listed.handle.getMemoryProperties();
  for (const vk::MemoryHeap& heap : std::span(memory.memoryHeaps.data(), memory.memoryHeapCount)) {
    if (heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal)
      limits.memory_bytes = std::max(limits.memory_bytes, static_cast<std::int64_t>(heap.size));
  }
  limits.max_allocation_bytes = std::min(limits.memory_bytes, most_allocation_bytes);
  return limits;
}

/// Vulkan has no query for this, but two vendors' extensions do. The result is 0 for other GPUs.
int compute_units_of(const ListedDevice& listed) {
  const vk::raii::PhysicalDevice& device = listed.handle;
  if (listed.info.kind == DeviceKind::cpu) return static_cast<int>(allowed_cores().size());
  if (has_extension(device, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) {
    using Cores = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV;
    return static_cast<int>(
        device.getProperties2<vk::PhysicalDeviceProperties2, Cores>().get<Cores>().shaderSMCount);
  }
  if (!has_extension(device, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) return 0;
  using Cores = vk::PhysicalDeviceShaderCoreProperties2AMD;
  return static_cast<int>(device.getProperties2<vk::PhysicalDeviceProperties2, Cores>()
                              .get<Cores>()
                              .activeComputeUnitCount);
}

/// Returns whether any queue both computes and keeps time.
bool choose_queue(ListedDevice& listed) {
  for (const vk::QueueFamilyProperties& family : listed.handle.getQueueFamilyProperties()) {
    listed.timestamp_bits = family.timestampValidBits;
    if (family.queueFlags & vk::QueueFlagBits::eCompute && listed.timestamp_bits > 0) return true;
    ++listed.queue_family;
  }
  return false;
}

/// Reads what only a device of Vulkan 1.3 can be asked.
void describe_fully(ListedDevice& listed) {
  using V11 = vk::PhysicalDeviceVulkan11Properties;
  using V12 = vk::PhysicalDeviceVulkan12Properties;
  using V13 = vk::PhysicalDeviceVulkan13Properties;
  const auto chain = listed.handle.getProperties2<vk::PhysicalDeviceProperties2, V11, V12, V13>();
  const V12& v12 = chain.get<V12>();
  Features features = offered_features(listed.handle);
  DeviceInfo& info = listed.info;
  info.uuid = fmt::format("{:02x}", fmt::join(chain.get<V11>().deviceUUID, ""));
  info.driver = fmt::format("{} {}, {}", v12.driverName.data(), v12.driverInfo.data(), info.driver);
  info.compute_units = compute_units_of(listed);
  const auto most_bytes = std::min<vk::DeviceSize>(
      {chain.get<V11>().maxMemoryAllocationSize, chain.get<V13>().maxBufferSize, INT64_MAX});
  info.limits = limits_of(listed, static_cast<std::int64_t>(most_bytes));
  if (info.kind == DeviceKind::cpu) info.l1_bytes = std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 0L);
  info.l2_bytes = last_cache_bytes(info, 0);
  // Vulkan doesn't say which way a weight is rounded. A whole step is half a step of one bit fewer.
  info.weight_bits = static_cast<int>(std::min(listed.limits.subTexelPrecisionBits, 23U)) - 1;
  info.level_bits = static_cast<int>(listed.limits.mipmapPrecisionBits);
  info.rough_gradients = true;
  info.lacks = declared_lacks(features);
  info.lacks_formats = lacking_formats(listed.handle);
  if (v12.shaderSignedZeroInfNanPreserveFloat32 != VK_FALSE)
    listed.keeps_nan_bits = v12.shaderSignedZeroInfNanPreserveFloat64 != VK_FALSE ? 64 : 32;
  for (const auto& [name, has] : required_features(features)) {
    if (*has == VK_FALSE) listed.why_unusable = fmt::format("it lacks the feature {}", name);
  }
  if (!choose_queue(listed)) listed.why_unusable = "none of its compute queues has timestamps";
}

ListedDevice describe(vk::raii::PhysicalDevice handle) {
  using enum vk::PhysicalDeviceType;
  const vk::PhysicalDeviceProperties properties = handle.getProperties();
  ListedDevice listed{.handle = std::move(handle),
                      .api_version = properties.apiVersion,
                      .limits = properties.limits};
  DeviceInfo& info = listed.info;
  info.name = properties.deviceName.data();
  info.backend = dialect.name;
  const bool gpu = properties.deviceType != eCpu && properties.deviceType != eOther;
  info.kind = gpu ? DeviceKind::gpu : DeviceKind::cpu;
  info.integrated = gpu && properties.deviceType != eDiscreteGpu;
  info.watchdog = gpu;  // Vulkan doesn't tell, and most GPUs have one.
  info.driver = fmt::format("Vulkan {}.{}", VK_API_VERSION_MAJOR(listed.api_version),
                            VK_API_VERSION_MINOR(listed.api_version));
  if (listed.api_version < VK_API_VERSION_1_3) {
    listed.why_unusable = fmt::format("it offers {} and 1.3 is needed", info.driver);
  } else {
    describe_fully(listed);
  }
  return listed;
}

std::vector<ListedDevice> list_devices() try {
  std::vector<ListedDevice> devices;
  if (!*loader().instance) return devices;
  for (auto& handle : loader().instance.enumeratePhysicalDevices())
    devices.push_back(describe(std::move(handle)));
  // The loader's order varies, and an id has to mean one device in every process. Where two drivers
  // offer the same kind of device, the newer comes first.
  std::ranges::sort(devices, {}, [](const ListedDevice& device) {
    const DeviceInfo& info = device.info;
    return std::tuple(info.kind, info.integrated, ~device.api_version, info.name, info.uuid);
  });
  for (std::size_t i = 0; i < devices.size(); ++i) devices[i].info.id = fmt::format("vulkan:{}", i);
  return devices;
} catch (const vk::InitializationFailedError&) {
  return {};  // The loader says this where no driver has a device.
} catch (const vk::SystemError& error) {
  throw UnavailableError(fmt::format(
      "Vulkan: the devices can't be listed ({}); see whether `vulkaninfo` works", error.what()));
}

std::vector<ListedDevice>& all_listed() {
  // They are never released, since a driver may have shut down by the time the program exits.
  static auto& devices = *new std::vector(list_devices());
  return devices;
}

/// Adds the device to the survey, or the reason why it can't be used.
void survey_device(ListedDevice& device, Survey& found) {
  std::string why = device.why_unusable;
  if (!why.empty()) why += "; install a newer driver, or use another back end";
  try {
    if (why.empty()) device.info.compiler = slang_version();
  } catch (const UnavailableError& error) {
    why = error.what();
  }
  if (why.empty()) return found.devices.push_back(device.info);
  (device.info.kind == DeviceKind::gpu ? found.unusable : found.missing)
      .push_back(fmt::format("{} ({}) can't be used: {}", device.info.id, device.info.name, why));
}

}  // namespace

const ListedDevice& listed_device(int index) { return all_listed().at(index); }

Survey survey() {
  Survey found;
  try {
    for (ListedDevice& device : all_listed()) survey_device(device, found);
    for (const std::string& note : loader().broken_drivers)
      found.missing.push_back("Vulkan: " + note);
    if (all_listed().empty()) {
      found.missing.emplace_back(
          "Vulkan: no driver offers a device; install your GPU's, or Mesa's, which also has one "
          "for "
          "the CPU (apt install mesa-vulkan-drivers)");
    }
  } catch (const UnavailableError& error) {
    found.missing.emplace_back(error.what());
  }
  return found;
}

vk::raii::Device open_logical_device(const ListedDevice& listed) {
  // Nothing more is switched on, since robust access, for one, would slow every load.
  const Features offered = offered_features(listed.handle);
  Features wanted;
  for (const auto& [name, feature] : required_features(wanted)) *feature = VK_TRUE;
  for (const auto optional :
       {&vk::PhysicalDeviceFeatures::shaderFloat64, &vk::PhysicalDeviceFeatures::samplerAnisotropy,
        &vk::PhysicalDeviceFeatures::imageCubeArray,
        &vk::PhysicalDeviceFeatures::textureCompressionBC,
        &vk::PhysicalDeviceFeatures::shaderStorageImageExtendedFormats}) {
    wanted.get().features.*optional = offered.get().features.*optional;
  }
  std::vector<const char*> extensions;
  wanted.get<CustomBorders>().customBorderColors = VK_TRUE;
  wanted.get<CubeSeams>().nonSeamlessCubeMap = VK_TRUE;
  if (listed.info.lacks.contains(Feature::border_colour)) {
    wanted.unlink<CustomBorders>();
  } else {
    extensions.push_back(VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME);
  }
  if (listed.info.lacks.contains(Feature::cube_seams)) {
    wanted.unlink<CubeSeams>();
  } else {
    extensions.push_back(VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME);
  }
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = listed.queue_family, .queueCount = 1, .pQueuePriorities = &priority};
  return listed.handle.createDevice(
      {.pNext = &wanted.get(),
       .queueCreateInfoCount = 1,
       .pQueueCreateInfos = &queue,
       .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
       .ppEnabledExtensionNames = extensions.data()});
}

}  // namespace textune::vulkan
