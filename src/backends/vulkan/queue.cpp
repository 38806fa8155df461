#include "backends/vulkan/queue.hpp"

#include <algorithm>

#include "setup/trace_range.hpp"

namespace textune::vulkan {

Queue::Queue(const ListedDevice& listed)
    : listed_(listed),
      device_(open_logical_device(listed)),
      queue_(device_.getQueue(listed.queue_family, 0)),
      pool_(device_.createCommandPool({.queueFamilyIndex = listed.queue_family})),
      commands_(std::move(
          device_.allocateCommandBuffers({.commandPool = *pool_, .commandBufferCount = 1})[0])),
      timestamps_(
          device_.createQueryPool({.queryType = vk::QueryType::eTimestamp, .queryCount = 2})) {}

void Queue::barrier(vk::PipelineStageFlags later_stages, vk::AccessFlags later_accesses) {
  const vk::MemoryBarrier memory{.srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
                                 .dstAccessMask = later_accesses};
  commands_.pipelineBarrier(vk::PipelineStageFlagBits::eAllCommands, later_stages, {}, memory, {},
                            {});
}

void Queue::label_as(const std::vector<std::string>& names) {
  if (!loader().has_labels) return;
  const auto first_new = std::ranges::mismatch(names, open_labels_).in1;
  for (auto open = std::ssize(open_labels_); open > first_new - names.begin(); --open)
    commands_.endDebugUtilsLabelEXT();
  for (auto name = first_new; name != names.end(); ++name)
    commands_.beginDebugUtilsLabelEXT({.pLabelName = name->c_str()});
  open_labels_ = names;
}

const vk::raii::CommandBuffer& Queue::next_command(
    std::initializer_list<std::shared_ptr<const void>> uses) {
  if (!recording_) {
    pool_.reset();
    commands_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    recording_ = true;
  }
  label_as(TraceRange::open_names());
  barrier(vk::PipelineStageFlagBits::eAllCommands,
          vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite);
  in_use_.insert(in_use_.end(), uses);
  return commands_;
}

void Queue::finish() {
  if (!std::exchange(recording_, false)) return;
  label_as({});
  barrier(vk::PipelineStageFlagBits::eHost, vk::AccessFlagBits::eHostRead);
  commands_.end();
  queue_.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands_});
  queue_.waitIdle();
  in_use_.clear();
}

double Queue::time_ms(const std::function<void()>& record) {
  // A timestamp at this stage is taken when all earlier commands have ended.
  constexpr auto after_all = vk::PipelineStageFlagBits::eBottomOfPipe;
  next_command({}).resetQueryPool(*timestamps_, 0, 2);
  commands_.writeTimestamp(after_all, *timestamps_, 0);
  record();
  next_command({}).writeTimestamp(after_all, *timestamps_, 1);
  finish();
  const auto [status, ticks] = timestamps_.getResults<std::uint64_t>(
      0, 2, 2 * sizeof(std::uint64_t), sizeof(std::uint64_t),
      vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
  // A counter of fewer than 64 bits may have wrapped around.
  const std::uint64_t elapsed = (ticks[1] - ticks[0]) & UINT64_MAX >> (64 - listed_.timestamp_bits);
  return 1e-6 * static_cast<double>(elapsed) * listed_.limits.timestampPeriod;
}

}  // namespace textune::vulkan
