#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>

#include "backends/vulkan/compiler.hpp"
#include "backends/vulkan/queue.hpp"

namespace textune::vulkan {

/// One kernel for one block shape, as the driver has compiled it.
struct Pipeline {
  vk::raii::DescriptorSetLayout bindings{nullptr};
  vk::raii::PipelineLayout layout{nullptr};
  vk::raii::Pipeline handle{nullptr};
};

/// The push constants, as kernels/device/vulkan_launch.slang declares them.
struct DispatchConstants {
  std::array<std::uint32_t, 3> first_block{};
  std::uint32_t two = 2;
  vk::DeviceAddress loop_was_cut = 0;
};

/// The kind of binding that a texture parameter takes.
vk::DescriptorType descriptor_type(ParameterKind kind);

class VulkanProgram : public Program {
 public:
  explicit VulkanProgram(CompiledProgram compiled) : compiled_(std::move(compiled)) {}

  [[nodiscard]] const CompiledProgram& compiled() const { return compiled_; }
  /// Refuses a name that no kernel has.
  [[nodiscard]] const CompiledKernel& kernel(const std::string& entry) const;
  /// Makes the pipeline on first use. Refuses a block that the device can't run.
  std::shared_ptr<const Pipeline> pipeline(const Queue& queue, const Launch& launch) const;

 private:
  CompiledProgram compiled_;
  mutable std::map<std::pair<std::string, std::array<int, 3>>, std::shared_ptr<const Pipeline>>
      pipelines_;
};

}  // namespace textune::vulkan
