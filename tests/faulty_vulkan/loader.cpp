// Stands in front of the real Vulkan loader, and makes its drivers misbehave in the way that the
// variable FAULTY_VULKAN names.

#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

bool has_fault(std::string_view name) {
  const char* fault = std::getenv("FAULTY_VULKAN");
  return fault != nullptr && fault == name;
}

/// The driver's own function, for the one of ours that takes its place.
template <auto Ours>
decltype(Ours) real = nullptr;

VkResult create_sampler(VkDevice device, const VkSamplerCreateInfo* given,
                        const VkAllocationCallbacks* allocator, VkSampler* sampler) {
  VkSamplerCreateInfo info = *given;
  if (has_fault("ignore_bias")) info.mipLodBias = 0;
  if (has_fault("ignore_anisotropy")) info.anisotropyEnable = VK_FALSE;
  return real<create_sampler>(device, &info, allocator, sampler);
}

bool is_doomed = false;

VkResult create_image_view(VkDevice device, const VkImageViewCreateInfo* given,
                           const VkAllocationCallbacks* allocator, VkImageView* view) {
  is_doomed |= has_fault("lose_device_by_layers") && given->viewType == VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  return real<create_image_view>(device, given, allocator, view);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  return is_doomed ? VK_ERROR_DEVICE_LOST : real<submit>(queue, count, batches, fence);
}

void copy_to_image(VkCommandBuffer commands, VkBuffer buffer, VkImage image, VkImageLayout layout,
                   std::uint32_t count, const VkBufferImageCopy* regions) {
  real<copy_to_image>(commands, buffer, image, layout, count, regions);
  if (!has_fault("wrong_face") || regions->imageSubresource.layerCount != 6) return;
  VkBufferImageCopy first_as_fourth = *regions;
  first_as_fourth.imageSubresource.baseArrayLayer = 3;
  first_as_fourth.imageSubresource.layerCount = 1;
  real<copy_to_image>(commands, buffer, image, layout, 1, &first_as_fourth);
}

void barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after,
             VkDependencyFlags flags, std::uint32_t memory_count, const VkMemoryBarrier* memory,
             std::uint32_t buffer_count, const VkBufferMemoryBarrier* buffers,
             std::uint32_t image_count, const VkImageMemoryBarrier* images) {
  if (has_fault("drop_barriers") && image_count == 0) return;
  real<barrier>(commands, before, after, flags, memory_count, memory, buffer_count, buffers,
                image_count, images);
}

void begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
  if (has_fault("print_labels")) std::fprintf(stderr, "label %s\n", label->pLabelName);
  real<begin_label>(commands, label);
}

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  real<get_properties>(device, properties);
  if (has_fault("be_a_gpu")) properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  if (has_fault("be_old")) properties->apiVersion = VK_API_VERSION_1_1;
}

/// Gives every device the UUID of the stand-in's first GPU, as if they were one card.
void get_more_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  real<get_more_properties>(device, properties);
  if (!has_fault("be_the_stand_in")) return;
  for (auto* link = static_cast<VkBaseOutStructure*>(properties->pNext); link != nullptr;
       link = link->pNext) {
    if (link->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) continue;
    const char uuid[VK_UUID_SIZE] = "stand-in";
    std::ranges::copy(uuid,
                      reinterpret_cast<VkPhysicalDeviceVulkan11Properties*>(link)->deviceUUID);
  }
}

void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
  real<get_features>(device, features);
  if (has_fault("lack_int64")) features->features.shaderInt64 = VK_FALSE;
  if (has_fault("lack_float64")) features->features.shaderFloat64 = VK_FALSE;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name);

/// Gives one of ours for those of the driver's functions that can have a fault.
PFN_vkVoidFunction in_place_of(std::string_view name, PFN_vkVoidFunction function) {
  const auto replace = [&]<auto Ours>(std::string_view its_name) {
    if (name != its_name || function == nullptr) return;
    real<Ours> = reinterpret_cast<decltype(Ours)>(function);
    function = reinterpret_cast<PFN_vkVoidFunction>(Ours);
  };
  replace.operator()<device_function>("vkGetDeviceProcAddr");
  replace.operator()<create_sampler>("vkCreateSampler");
  replace.operator()<create_image_view>("vkCreateImageView");
  replace.operator()<submit>("vkQueueSubmit");
  replace.operator()<copy_to_image>("vkCmdCopyBufferToImage");
  replace.operator()<barrier>("vkCmdPipelineBarrier");
  replace.operator()<begin_label>("vkCmdBeginDebugUtilsLabelEXT");
  replace.operator()<get_properties>("vkGetPhysicalDeviceProperties");
  replace.operator()<get_more_properties>("vkGetPhysicalDeviceProperties2");
  replace.operator()<get_features>("vkGetPhysicalDeviceFeatures2");
  return function;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  return in_place_of(name, real<device_function>(device, name));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): Vulkan gives the name.
extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto real_entry = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr"));
  return in_place_of(name, real_entry(instance, name));
}
