#pragma once

#include <memory>

#include "backends/vulkan/memory.hpp"

namespace textune::vulkan {

struct ImageAllocation {
  vk::raii::DeviceMemory memory{nullptr};
  vk::raii::Image image{nullptr};
};

struct VulkanArray : Array {
  std::shared_ptr<ImageAllocation> allocation;
  ArrayShape shape;
};

/// What a shader's binding holds: an image with or without a sampler, or a texel buffer.
struct TextureViews {
  std::shared_ptr<const void> viewed;  ///< It comes first, so that it is destroyed last.
  vk::DescriptorType type = vk::DescriptorType::eCombinedImageSampler;
  vk::raii::ImageView image{nullptr};
  vk::ImageLayout layout = vk::ImageLayout::eUndefined;
  vk::raii::Sampler sampler{nullptr};
  vk::raii::BufferView buffer{nullptr};
};

struct VulkanTexture : Texture {
  std::shared_ptr<TextureViews> views = std::make_shared<TextureViews>();
};

std::unique_ptr<Array> make_array(const Queue& queue, const ArrayShape& shape);
void fill_level(Queue& queue, const BufferView& from, const Array& to, int level);

std::unique_ptr<Texture> make_sampled_image(const Queue& queue, const Array& array,
                                            const TextureState& state);
std::unique_ptr<Texture> make_storage_image(const Queue& queue, const Array& array);
std::unique_ptr<Texture> make_texel_buffer(const Queue& queue, const BufferView& view,
                                           Format format, std::int64_t texels);

}  // namespace textune::vulkan
