#include "backends/vulkan/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/vulkan/images.hpp"

namespace textune::vulkan {
namespace {

/// Puts each argument of a launch where the kernel's shader looks for it.
class ArgumentBinder {
 public:
  ArgumentBinder(const Queue& queue, const Launch& launch, BoundLaunch& bound)
      : queue_(queue),
        entry_(launch.entry),
        program_(static_cast<const VulkanProgram&>(*launch.program)),
        kernel_(program_.kernel(entry_)),
        bound_(bound),
        unbound_constants_(program_.compiled().constants),
        values_(kernel_.values_bytes) {
    for (const Argument& argument : launch.arguments) std::visit(*this, argument);
    if (next_ < kernel_.parameters.size()) refuse_count();
    for (const auto& [name, binding] : unbound_constants_) {
      if (std::ranges::count(kernel_.read_constants, binding) > 0)
        refuse_call("no argument fills the constant array " + name);
    }
  }

  [[nodiscard]] const Bytes& values() const { return values_; }

  void bind_uniform_buffer(std::uint32_t binding, const vk::DescriptorBufferInfo& buffer) const {
    write({.dstBinding = binding,
           .descriptorType = vk::DescriptorType::eUniformBuffer,
           .pBufferInfo = &buffer});
  }

  void operator()(const ImageArgument& /*image*/) { refuse_call("Vulkan takes no surface here"); }
  void operator()(const SamplerArgument& /*sampler*/) { refuse_call("Vulkan takes no sampler"); }
  void operator()(const LocalArgument& /*memory*/) { refuse_call("Vulkan has no local arguments"); }
  void operator()(const Bytes& value) { set(ParameterKind::value, value); }

  void operator()(const Buffer* buffer) {
    vk::DeviceAddress address = 0;
    if (buffer != nullptr) {
      address = buffer_of(*buffer).allocation->address + buffer_of(*buffer).offset_bytes;
      bound_.arguments.push_back(buffer_of(*buffer).allocation);
    }
    set(ParameterKind::pointer, std::as_bytes(std::span(&address, 1)));
  }

  void operator()(const Texture* texture) {
    const std::shared_ptr<TextureViews>& views = static_cast<const VulkanTexture*>(texture)->views;
    const CompiledKernel::Parameter& parameter = next_parameter();
    if (parameter.size_bytes != 0 || descriptor_type(parameter.kind) != views->type) refuse_type();
    const vk::DescriptorImageInfo image{*views->sampler, *views->image, views->layout};
    write({.dstBinding = parameter.place,
           .descriptorType = views->type,
           .pImageInfo = &image,
           .pTexelBufferView = &*views->buffer});
    bound_.arguments.push_back(views);
  }

  void operator()(const ConstantArgument& constant) {
    const auto array = unbound_constants_.extract(constant.symbol);
    if (array.empty()) refuse_call("the program has no constant array " + constant.symbol);
    if (constant.size_bytes > queue_.listed().info.limits.constant_bytes) {
      refuse_call(fmt::format("{} takes {} bytes, over the {} of a uniform buffer", constant.symbol,
                              constant.size_bytes, queue_.listed().info.limits.constant_bytes));
    }
    const VulkanBuffer& buffer = buffer_of(*constant.buffer);
    bind_uniform_buffer(array.mapped(),
                        {buffer.handle(), buffer.start_of(0, constant.size_bytes),
                         static_cast<vk::DeviceSize>(round_up(constant.size_bytes, 16))});
    bound_.arguments.push_back(buffer.allocation);
  }

 private:
  [[noreturn]] void refuse_count() const {
    refuse_call(fmt::format("{} takes {} parameters, and was given another number", entry_,
                            kernel_.parameters.size()));
  }
  [[noreturn]] void refuse_type() const {
    refuse_call(fmt::format("parameter {} of {} has another type", next_, entry_));
  }

  const CompiledKernel::Parameter& next_parameter() {
    if (next_ == kernel_.parameters.size()) refuse_count();
    return kernel_.parameters[next_++];
  }

  void set(ParameterKind kind, std::span<const std::byte> value) {
    const CompiledKernel::Parameter& parameter = next_parameter();
    if (parameter.kind != kind || parameter.size_bytes != value.size()) refuse_type();
    std::ranges::copy(value, &values_[parameter.place]);
  }

  void write(vk::WriteDescriptorSet change) const {
    change.dstSet = bound_.set;
    change.descriptorCount = 1;
    queue_.device().updateDescriptorSets(change, {});
  }

  const Queue& queue_;
  const std::string& entry_;
  const VulkanProgram& program_;
  const CompiledKernel& kernel_;
  BoundLaunch& bound_;
  std::map<std::string, std::uint32_t> unbound_constants_;
  Bytes values_;
  std::size_t next_ = 0;
};

/// Gives the launch a set with room for `count` descriptors of any type.
void allocate_set(const vk::raii::Device& device, std::size_t count, BoundLaunch& bound) {
  using enum vk::DescriptorType;
  std::vector<vk::DescriptorPoolSize> sizes;
  for (const auto type :
       {eUniformBuffer, eCombinedImageSampler, eStorageImage, eUniformTexelBuffer})
    sizes.push_back({type, static_cast<std::uint32_t>(count)});
  bound.pool =
      device.createDescriptorPool({.maxSets = 1,
                                   .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                   .pPoolSizes = sizes.data()});
  // The pool frees the set.
  bound.set = device
                  .allocateDescriptorSets({.descriptorPool = *bound.pool,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &*bound.pipeline->bindings})[0]
                  .release();
}

}  // namespace

Launcher::Launcher(Queue& queue) : queue_(queue), loop_was_cut_(queue, 4, MemoryUse::host) {
  std::ranges::fill(loop_was_cut_.mapped, std::byte{});
}

vk::DescriptorBufferInfo Launcher::place_values(const Bytes& values) {
  constexpr std::int64_t buffer_bytes = 1 << 20;
  const std::int64_t size_bytes =
      round_up(std::ssize(values), queue_.listed().info.limits.base_alignment_bytes);
  if (!values_ || used_bytes_ + size_bytes > buffer_bytes) {
    values_ = std::make_shared<Allocation>(queue_, buffer_bytes, MemoryUse::device_from_host);
    used_bytes_ = 0;
  }
  const std::int64_t offset_bytes = std::exchange(used_bytes_, used_bytes_ + size_bytes);
  std::ranges::copy(values, &values_->mapped[offset_bytes]);
  return {*values_->buffer, static_cast<vk::DeviceSize>(offset_bytes),
          static_cast<vk::DeviceSize>(size_bytes)};
}

std::shared_ptr<const BoundLaunch> Launcher::bind(const Launch& launch) {
  const auto& program = static_cast<const VulkanProgram&>(*launch.program);
  const CompiledKernel& kernel = program.kernel(launch.entry);
  auto bound = std::make_shared<BoundLaunch>();
  bound->pipeline = program.pipeline(queue_, launch);
  bound->grid = launch.grid;
  allocate_set(queue_.device(), kernel.parameters.size() + program.compiled().constants.size() + 1,
               *bound);
  const ArgumentBinder binder(queue_, launch, *bound);
  if (kernel.values_bytes > 0) {
    binder.bind_uniform_buffer(kernel.values_binding, place_values(binder.values()));
    bound->arguments.push_back(values_);
  }
  return bound;
}

void Launcher::record(const std::shared_ptr<const BoundLaunch>& launch, int count) {
  constexpr auto compute = vk::PipelineBindPoint::eCompute;
  const Pipeline& pipeline = *launch->pipeline;
  const auto& most = queue_.listed().limits.maxComputeWorkGroupCount;
  const Extent& grid = launch->grid;
  const Extent parts{ceil_div(grid[0], most[0]), ceil_div(grid[1], most[1]),
                     ceil_div(grid[2], most[2])};
  for (int run = 0; run < count; ++run) {
    const vk::raii::CommandBuffer& commands = queue_.next_command({launch});
    if (run == 0) {
      commands.bindPipeline(compute, *pipeline.handle);
      commands.bindDescriptorSets(compute, *pipeline.layout, 0, launch->set, {});
    }
    for (std::int64_t part = 0; part < volume(parts); ++part) {
      const Extent place{part % parts[0], part / parts[0] % parts[1], part / parts[0] / parts[1]};
      DispatchConstants constants{.loop_was_cut = loop_was_cut_.address};
      std::array<std::uint32_t, 3> blocks{};
      for (int axis = 0; axis < 3; ++axis) {
        constants.first_block[axis] = static_cast<std::uint32_t>(place[axis] * most[axis]);
        blocks[axis] = std::min<std::int64_t>(grid[axis] - constants.first_block[axis], most[axis]);
      }
      commands.pushConstants<DispatchConstants>(*pipeline.layout, vk::ShaderStageFlagBits::eCompute,
                                                0, constants);
      commands.dispatch(blocks[0], blocks[1], blocks[2]);
    }
  }
}

void Launcher::require_whole_loops() {
  if (std::exchange(loop_was_cut_.mapped[0], std::byte{}) == std::byte{}) return;
  refuse_call(queue_.listed().info.lacks.at(Feature::long_loops) +
              ", and this kernel needs more; do less in each thread, or use a newer driver");
}

}  // namespace textune::vulkan
