#include "backends/vulkan/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace textune::vulkan {
namespace {

constexpr auto compute_shader = vk::ShaderStageFlagBits::eCompute;

void require_block_fits(const std::array<int, 3>& block, const Limits& limits) {
  if (std::ranges::equal(block, limits.max_block, std::less_equal()) &&
      std::int64_t{block[0]} * block[1] * block[2] <= limits.max_threads)
    return;
  refuse_call(
      fmt::format("a block of {} threads is past the device's limits", fmt::join(block, "x")));
}

vk::raii::DescriptorSetLayout bindings_of(const Queue& queue, const CompiledProgram& program,
                                          const CompiledKernel& kernel) {
  constexpr auto uniform_buffer = vk::DescriptorType::eUniformBuffer;
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  for (const auto& [name, binding] : program.constants)
    bindings.push_back({binding, uniform_buffer, 1, compute_shader});
  if (kernel.values_bytes > 0)
    bindings.push_back({kernel.values_binding, uniform_buffer, 1, compute_shader});
  const std::uint32_t most_buffers = queue.listed().limits.maxPerStageDescriptorUniformBuffers;
  if (bindings.size() > most_buffers)
    refuse_call(fmt::format("a kernel may have at most {} constant arrays", most_buffers - 1));
  for (const CompiledKernel::Parameter& parameter : kernel.parameters) {
    if (parameter.size_bytes == 0)
      bindings.push_back({parameter.place, descriptor_type(parameter.kind), 1, compute_shader});
  }
  return queue.device().createDescriptorSetLayout(
      {.bindingCount = static_cast<std::uint32_t>(bindings.size()), .pBindings = bindings.data()});
}

}  // namespace

vk::DescriptorType descriptor_type(ParameterKind kind) {
  if (kind == ParameterKind::texel_buffer) return vk::DescriptorType::eUniformTexelBuffer;
  return kind == ParameterKind::storage_image ? vk::DescriptorType::eStorageImage
                                              : vk::DescriptorType::eCombinedImageSampler;
}

const CompiledKernel& VulkanProgram::kernel(const std::string& entry) const {
  const auto found = compiled_.kernels.find(entry);
  if (found == compiled_.kernels.end()) refuse_call("the program has no kernel " + entry);
  return found->second;
}

std::shared_ptr<const Pipeline> VulkanProgram::pipeline(const Queue& queue,
                                                        const Launch& launch) const {
  std::shared_ptr<const Pipeline>& known = pipelines_[{launch.entry, launch.block}];
  if (known) return known;
  const DeviceInfo& info = queue.listed().info;
  require_block_fits(launch.block, info.limits);
  const CompiledKernel& compiled = kernel(launch.entry);
  const vk::raii::Device& device = queue.device();
  auto made = std::make_shared<Pipeline>();
  made->bindings = bindings_of(queue, compiled_, compiled);
  const vk::PushConstantRange pushed{compute_shader, 0, sizeof(DispatchConstants)};
  made->layout = device.createPipelineLayout({.setLayoutCount = 1,
                                              .pSetLayouts = &*made->bindings,
                                              .pushConstantRangeCount = 1,
                                              .pPushConstantRanges = &pushed});
  // These are the specialisation constants of kernels/device/vulkan_launch.slang.
  const std::array<std::int32_t, 4> constants{launch.block[0], launch.block[1], launch.block[2],
                                              info.lacks.contains(Feature::long_loops) ? 1 : 0};
  std::array<vk::SpecializationMapEntry, constants.size()> places;
  for (std::uint32_t i = 0; i < places.size(); ++i)
    places[i] = vk::SpecializationMapEntry{i, 4 * i, 4};
  const vk::SpecializationInfo specialisation{.mapEntryCount = places.size(),
                                              .pMapEntries = places.data(),
                                              .dataSize = sizeof constants,
                                              .pData = constants.data()};
  const vk::raii::ShaderModule shader = device.createShaderModule(
      {.codeSize = std::span(compiled.spirv).size_bytes(), .pCode = compiled.spirv.data()});
  made->handle =
      device.createComputePipeline(nullptr, {.stage = {.stage = compute_shader,
                                                       .module = *shader,
                                                       .pName = "main",
                                                       .pSpecializationInfo = &specialisation},
                                             .layout = *made->layout});
  return known = std::move(made);
}

}  // namespace textune::vulkan
