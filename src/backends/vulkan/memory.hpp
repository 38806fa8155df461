#pragma once

#include <memory>
#include <span>

#include "backends/vulkan/queue.hpp"

namespace textune::vulkan {

/// Who reads a buffer. The host can map those of the last two kinds.
enum class MemoryUse { device, device_from_host, host };

vk::raii::DeviceMemory allocate_memory(const Queue& queue, const vk::MemoryRequirements& needs,
                                       MemoryUse use);

/// A Vulkan buffer with memory of its own.
struct Allocation {
  Allocation(const Queue& queue, std::int64_t size_bytes, MemoryUse use);

  vk::raii::DeviceMemory memory{nullptr};
  vk::raii::Buffer buffer{nullptr};
  vk::DeviceAddress address = 0;
  std::span<std::byte> mapped;
};

/// All or part of an allocation.
struct VulkanBuffer : Buffer {
  VulkanBuffer(std::shared_ptr<Allocation> memory, std::int64_t offset, std::int64_t size)
      : allocation(std::move(memory)), offset_bytes(offset), size_bytes(size) {}

  [[nodiscard]] vk::Buffer handle() const { return *allocation->buffer; }
  /// Where those bytes start in the allocation. It refuses bytes that lie past the end.
  [[nodiscard]] vk::DeviceSize start_of(std::int64_t offset, std::int64_t size) const;

  std::shared_ptr<Allocation> allocation;
  std::int64_t offset_bytes;
  std::int64_t size_bytes;
};
inline const VulkanBuffer& buffer_of(const Buffer& buffer) {
  return static_cast<const VulkanBuffer&>(buffer);
}
std::unique_ptr<VulkanBuffer> make_buffer(const Queue& queue, std::int64_t size_bytes);

/// Moves bytes to, from and between buffers. Those of the host go through a staging buffer.
class Transfers {
 public:
  explicit Transfers(Queue& queue);

  void write(const VulkanBuffer& to, std::int64_t offset_bytes, std::span<const std::byte> from);
  void read(const VulkanBuffer& from, std::int64_t offset_bytes, std::span<std::byte> to);
  void fill(const VulkanBuffer& buffer, std::int64_t size_bytes, std::uint8_t value);
  void copy(const VulkanBuffer& from, const VulkanBuffer& to, std::int64_t to_offset_bytes,
            std::int64_t size_bytes);

 private:
  Queue& queue_;
  Allocation staging_;
};

}  // namespace textune::vulkan
