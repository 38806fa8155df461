#include "backends/vulkan/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace textune::vulkan {

vk::raii::DeviceMemory allocate_memory(const Queue& queue, const vk::MemoryRequirements& needs,
                                       MemoryUse use) {
  using enum vk::MemoryPropertyFlagBits;
  // Some drivers accept any size, and fail only when a kernel first uses the memory.
  const std::int64_t limit_bytes = queue.listed().info.limits.max_allocation_bytes;
  if (needs.size > static_cast<vk::DeviceSize>(limit_bytes)) {
    throw DeviceError(
        DeviceError::Kind::out_of_memory,
        fmt::format("{} bytes exceed the limit of {} for one allocation", needs.size, limit_bytes));
  }
  const vk::MemoryPropertyFlags required =
      use == MemoryUse::device ? vk::MemoryPropertyFlags() : eHostVisible | eHostCoherent;
  const vk::MemoryPropertyFlags preferred = use == MemoryUse::host ? eHostCached : eDeviceLocal;
  const vk::PhysicalDeviceMemoryProperties memory = queue.listed().handle.getMemoryProperties();
  const vk::MemoryAllocateFlagsInfo addressable{.flags =
                                                    vk::MemoryAllocateFlagBits::eDeviceAddress};
  // Drivers list the faster of two types first.
  for (const vk::MemoryPropertyFlags wanted : {required | preferred, required}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) == 0) continue;
      if ((memory.memoryTypes[type].propertyFlags & wanted) != wanted) continue;
      return queue.device().allocateMemory(
          {.pNext = &addressable, .allocationSize = needs.size, .memoryTypeIndex = type});
    }
  }
  refuse_call("the device has no memory of the type that is needed");
}

Allocation::Allocation(const Queue& queue, std::int64_t size_bytes, MemoryUse use) {
  using enum vk::BufferUsageFlagBits;
  // A `__constant__` array is declared in whole 16 bytes.
  const std::int64_t padded_bytes = round_up(std::max<std::int64_t>(size_bytes, 1), 16);
  const std::int64_t limit_bytes = queue.listed().info.limits.max_allocation_bytes;
  if (padded_bytes > limit_bytes) {
    throw DeviceError(
        DeviceError::Kind::out_of_memory,
        fmt::format("{} bytes exceed the limit of {} for one buffer", size_bytes, limit_bytes));
  }
  buffer = queue.device().createBuffer({.size = static_cast<vk::DeviceSize>(padded_bytes),
                                        .usage = eTransferSrc | eTransferDst | eStorageBuffer |
                                                 eUniformBuffer | eUniformTexelBuffer |
                                                 eShaderDeviceAddress});
  memory = allocate_memory(queue, buffer.getMemoryRequirements(), use);
  buffer.bindMemory(*memory, 0);
  address = queue.device().getBufferAddress({.buffer = *buffer});
  if (use == MemoryUse::device) return;
  mapped = {static_cast<std::byte*>(memory.mapMemory(0, VK_WHOLE_SIZE)),
            static_cast<std::size_t>(size_bytes)};
}

vk::DeviceSize VulkanBuffer::start_of(std::int64_t offset, std::int64_t size) const {
  if (offset < 0 || offset + size > size_bytes) {
    refuse_call(
        fmt::format("{} bytes from {} on lie outside a buffer of {}", size, offset, size_bytes));
  }
  return offset_bytes + offset;
}

std::unique_ptr<VulkanBuffer> make_buffer(const Queue& queue, std::int64_t size_bytes) {
  return std::make_unique<VulkanBuffer>(
      std::make_shared<Allocation>(queue, size_bytes, MemoryUse::device), 0, size_bytes);
}

Transfers::Transfers(Queue& queue) : queue_(queue), staging_(queue, 8 << 20, MemoryUse::host) {}

void Transfers::write(const VulkanBuffer& to, std::int64_t offset_bytes,
                      std::span<const std::byte> from) {
  const vk::DeviceSize start = to.start_of(offset_bytes, std::ssize(from));
  for (std::size_t done = 0; done < from.size(); done += staging_.mapped.size()) {
    const std::size_t size = std::min(from.size() - done, staging_.mapped.size());
    std::ranges::copy(from.subspan(done, size), staging_.mapped.begin());
    queue_.next_command({to.allocation})
        .copyBuffer(*staging_.buffer, to.handle(), vk::BufferCopy{0, start + done, size});
    queue_.finish();
  }
}

void Transfers::read(const VulkanBuffer& from, std::int64_t offset_bytes, std::span<std::byte> to) {
  const vk::DeviceSize start = from.start_of(offset_bytes, std::ssize(to));
  for (std::size_t done = 0; done < to.size(); done += staging_.mapped.size()) {
    const std::size_t size = std::min(to.size() - done, staging_.mapped.size());
    queue_.next_command({from.allocation})
        .copyBuffer(from.handle(), *staging_.buffer, vk::BufferCopy{start + done, 0, size});
    queue_.finish();
    std::ranges::copy(staging_.mapped.first(size), to.subspan(done).begin());
  }
}

void Transfers::fill(const VulkanBuffer& buffer, std::int64_t size_bytes, std::uint8_t value) {
  const vk::DeviceSize start = buffer.start_of(0, size_bytes);
  // Vulkan fills only whole words.
  const std::int64_t in_words = size_bytes / 4 * 4;
  if (in_words > 0) {
    queue_.next_command({buffer.allocation})
        .fillBuffer(buffer.handle(), start, in_words, 0x01010101U * value);
  }
  write(buffer, in_words, Bytes(size_bytes - in_words, std::byte{value}));
}

void Transfers::copy(const VulkanBuffer& from, const VulkanBuffer& to, std::int64_t to_offset_bytes,
                     std::int64_t size_bytes) {
  if (size_bytes == 0) return;
  const vk::BufferCopy region{from.start_of(0, size_bytes),
                              to.start_of(to_offset_bytes, size_bytes),
                              static_cast<vk::DeviceSize>(size_bytes)};
  queue_.next_command({from.allocation, to.allocation})
      .copyBuffer(from.handle(), to.handle(), region);
}

}  // namespace textune::vulkan
