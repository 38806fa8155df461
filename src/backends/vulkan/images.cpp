#include "backends/vulkan/images.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/vulkan/formats.hpp"

namespace textune::vulkan {
namespace {

constexpr vk::ImageAspectFlags colour = vk::ImageAspectFlagBits::eColor;

vk::Format format_of(const ArrayShape& shape) {
  return shape.surface ? storage_format(block_bytes(shape.format)) : texel_format(shape.format);
}

vk::ImageLayout reading_layout(const ArrayShape& shape) {
  return shape.surface ? vk::ImageLayout::eGeneral : vk::ImageLayout::eShaderReadOnlyOptimal;
}

std::uint32_t layers_of(const ArrayShape& shape) {
  return shape.type == ImageType::d3 ? 1 : static_cast<std::uint32_t>(shape.box[2]);
}

vk::Extent3D extent_of(const ArrayShape& shape, int level) {
  const auto side = [&](int axis) {
    return static_cast<std::uint32_t>(std::max<std::int64_t>(shape.box[axis] >> level, 1));
  };
  return {side(0), side(1), shape.type == ImageType::d3 ? side(2) : 1};
}

/// An image that is past a limit of its format or tiling has no defined behaviour, so ask first.
void require_possible(const Queue& queue, const vk::ImageCreateInfo& image) try {
  const vk::ImageFormatProperties most = queue.listed().handle.getImageFormatProperties(
      image.format, image.imageType, image.tiling, image.usage, image.flags);
  if (image.extent.width <= most.maxExtent.width && image.extent.height <= most.maxExtent.height &&
      image.extent.depth <= most.maxExtent.depth && image.arrayLayers <= most.maxArrayLayers &&
      image.mipLevels <= most.maxMipLevels)
    return;
  refuse_call(fmt::format("such an image may have at most {}x{}x{} texels, {} layers and {} levels",
                          most.maxExtent.width, most.maxExtent.height, most.maxExtent.depth,
                          most.maxArrayLayers, most.maxMipLevels));
} catch (const vk::FormatNotSupportedError&) {
  refuse_call("the device has no images of this type, tiling and format");
}

/// Returns a dense copy of the view's rows.
std::unique_ptr<VulkanBuffer> packed_rows(Queue& queue, const BufferView& from, Pitches pitches,
                                          std::int64_t row_bytes, std::int64_t rows,
                                          std::int64_t slices) {
  const VulkanBuffer& source = buffer_of(*from.buffer);
  auto packed = make_buffer(queue, row_bytes * rows * slices);
  std::vector<vk::BufferCopy> regions;
  for (std::int64_t row = 0; row < rows * slices; ++row) {
    const std::int64_t start = row / rows * pitches.slice_bytes + row % rows * pitches.row_bytes;
    regions.push_back({source.start_of(from.offset_bytes + start, row_bytes),
                       static_cast<vk::DeviceSize>(row * row_bytes),
                       static_cast<vk::DeviceSize>(row_bytes)});
  }
  queue.next_command({source.allocation, packed->allocation})
      .copyBuffer(source.handle(), packed->handle(), regions);
  return packed;
}

vk::SamplerAddressMode address_mode(Address address, bool normalized) {
  using enum vk::SamplerAddressMode;
  require_hardware_address(address, normalized);
  return std::array{eRepeat, eClampToEdge, eMirroredRepeat,
                    eClampToBorder}[static_cast<std::size_t>(address)];
}

vk::raii::Sampler make_sampler(const Queue& queue, const ArrayShape& shape,
                               const TextureState& state) {
  const bool integers = reads_integers(shape.format);
  if (integers && state.linear) refuse_call("the linear filter needs a float result");
  if (!state.normalized && (has_slices(shape.type) || shape.levels > 1 || shape.gather))
    refuse_call(queue.listed().info.lacks.at(Feature::texel_coordinates));
  // An axis that the image lacks must not blend in a border.
  const auto mode = [&](int axis) {
    return address_mode(axis < dimensions(shape.type) ? state.address[axis] : Address::clamp,
                        state.normalized);
  };
  const vk::Filter filter = state.linear ? vk::Filter::eLinear : vk::Filter::eNearest;
  vk::SamplerCreateInfo sampler{
      .magFilter = filter,
      .minFilter = filter,
      .mipmapMode = state.mip_linear && !integers ? vk::SamplerMipmapMode::eLinear
                                                  : vk::SamplerMipmapMode::eNearest,
      .addressModeU = mode(0),
      .addressModeV = mode(1),
      .addressModeW = mode(2),
      .mipLodBias = state.lod_bias,
      // With anisotropy switched on, even at 1, a driver may filter in any way that it likes.
      .anisotropyEnable = static_cast<vk::Bool32>(state.anisotropy > 1),
      .maxAnisotropy = static_cast<float>(state.anisotropy),
      .minLod = state.min_lod,
      .maxLod = state.max_lod,
      .borderColor = integers ? vk::BorderColor::eIntTransparentBlack
                              : vk::BorderColor::eFloatTransparentBlack,
      .unnormalizedCoordinates = static_cast<vk::Bool32>(!state.normalized)};
  if (is_cube(shape.type) && state.linear && !state.seamless)
    sampler.flags = vk::SamplerCreateFlagBits::eNonSeamlessCubeMapEXT;
  vk::SamplerCustomBorderColorCreateInfoEXT border{.format = format_of(shape)};
  if (state.border != std::array<float, 4>{}) {
    border.customBorderColor.float32 = state.border;
    sampler.pNext = &border;
    sampler.borderColor = vk::BorderColor::eFloatCustomEXT;
  }
  return queue.device().createSampler(sampler);
}

std::unique_ptr<VulkanTexture> view_array(const Queue& queue, const VulkanArray& array) {
  using enum vk::ImageViewType;
  static const std::map<ImageType, vk::ImageViewType> types{{ImageType::d1, e1D},
                                                            {ImageType::d1_array, e1DArray},
                                                            {ImageType::d2, e2D},
                                                            {ImageType::d2_array, e2DArray},
                                                            {ImageType::d3, e3D},
                                                            {ImageType::cube, eCube},
                                                            {ImageType::cube_array, eCubeArray}};
  const ArrayShape& shape = array.shape;
  auto texture = std::make_unique<VulkanTexture>();
  texture->views->viewed = array.allocation;
  texture->views->layout = reading_layout(shape);
  texture->views->image = queue.device().createImageView(
      {.image = *array.allocation->image,
       .viewType = types.at(shape.type),
       .format = format_of(shape),
       .subresourceRange = {colour, 0, VK_REMAINING_MIP_LEVELS, 0, layers_of(shape)}});
  return texture;
}

}  // namespace

std::unique_ptr<Array> make_array(const Queue& queue, const ArrayShape& shape) {
  using Usage = vk::ImageUsageFlagBits;
  constexpr std::array types{vk::ImageType::e1D, vk::ImageType::e2D, vk::ImageType::e3D};
  const vk::ImageCreateInfo image{
      .flags =
          is_cube(shape.type) ? vk::ImageCreateFlagBits::eCubeCompatible : vk::ImageCreateFlags(),
      .imageType = types[dimensions(shape.type) - 1],
      .format = format_of(shape),
      .extent = extent_of(shape, 0),
      .mipLevels = static_cast<std::uint32_t>(shape.levels),
      .arrayLayers = layers_of(shape),
      .tiling = shape.linear_tiling ? vk::ImageTiling::eLinear : vk::ImageTiling::eOptimal,
      .usage = Usage::eTransferDst | (shape.surface ? Usage::eStorage : Usage::eSampled)};
  require_possible(queue, image);
  auto array = std::make_unique<VulkanArray>();
  array->shape = shape;
  array->allocation = std::make_shared<ImageAllocation>();
  ImageAllocation& made = *array->allocation;
  made.image = queue.device().createImage(image);
  made.memory = allocate_memory(queue, made.image.getMemoryRequirements(), MemoryUse::device);
  made.image.bindMemory(*made.memory, 0);
  return array;
}

void fill_level(Queue& queue, const BufferView& from, const Array& to, int level) {
  const auto& array = static_cast<const VulkanArray&>(to);
  const vk::Extent3D extent = extent_of(array.shape, level);
  const std::uint32_t layers = layers_of(array.shape);
  const Format format = array.shape.format;
  const std::int64_t bytes_each = block_bytes(format);
  const auto [columns, rows, slices] =
      box_of_blocks(format, {extent.width, extent.height, std::int64_t{extent.depth} * layers});
  const std::int64_t row_bytes = bytes_each * columns;
  const Pitches pitches = pitches_of(from, row_bytes, rows, slices);
  // A copy to an image counts its offset and pitches in whole blocks, and in words on some queues.
  if (from.offset_bytes % std::max<std::int64_t>(bytes_each, 4) != 0 ||
      pitches.row_bytes % bytes_each != 0) {
    const auto packed = packed_rows(queue, from, pitches, row_bytes, rows, slices);
    return fill_level(queue, {packed.get()}, to, level);
  }
  const int side = traits(format.scalar).block_side();
  const VulkanBuffer& source = buffer_of(*from.buffer);
  const auto number = static_cast<std::uint32_t>(level);
  const vk::BufferImageCopy region{
      .bufferOffset =
          source.start_of(from.offset_bytes, (slices - 1) * pitches.slice_bytes +
                                                 (rows - 1) * pitches.row_bytes + row_bytes),
      .bufferRowLength = static_cast<std::uint32_t>(pitches.row_bytes / bytes_each * side),
      .bufferImageHeight =
          static_cast<std::uint32_t>(pitches.slice_bytes / pitches.row_bytes * side),
      .imageSubresource = {colour, number, 0, layers},
      .imageExtent = extent};
  const auto& commands = queue.next_command({source.allocation, array.allocation});
  const auto change_layout = [&](vk::ImageLayout before, vk::ImageLayout after) {
    constexpr auto all = vk::PipelineStageFlagBits::eAllCommands;
    commands.pipelineBarrier(
        all, all, {}, {}, {},
        vk::ImageMemoryBarrier{
            .srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
            .dstAccessMask = vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite,
            .oldLayout = before,
            .newLayout = after,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .image = *array.allocation->image,
            .subresourceRange = {colour, number, 1, 0, layers}});
  };
  constexpr auto written = vk::ImageLayout::eTransferDstOptimal;
  change_layout(vk::ImageLayout::eUndefined, written);
  commands.copyBufferToImage(source.handle(), *array.allocation->image, written, region);
  change_layout(written, reading_layout(array.shape));
}

std::unique_ptr<Texture> make_sampled_image(const Queue& queue, const Array& array,
                                            const TextureState& state) {
  const auto& image = static_cast<const VulkanArray&>(array);
  auto texture = view_array(queue, image);
  texture->views->sampler = make_sampler(queue, image.shape, state);
  return texture;
}

std::unique_ptr<Texture> make_storage_image(const Queue& queue, const Array& array) {
  auto texture = view_array(queue, static_cast<const VulkanArray&>(array));
  texture->views->type = vk::DescriptorType::eStorageImage;
  return texture;
}

std::unique_ptr<Texture> make_texel_buffer(const Queue& queue, const BufferView& view,
                                           Format format, std::int64_t texels) {
  const VulkanBuffer& buffer = buffer_of(*view.buffer);
  const std::int64_t size_bytes = texels * block_bytes(format);
  auto texture = std::make_unique<VulkanTexture>();
  texture->views->viewed = buffer.allocation;
  texture->views->type = vk::DescriptorType::eUniformTexelBuffer;
  texture->views->buffer =
      queue.device().createBufferView({.buffer = buffer.handle(),
                                       .format = texel_format(format),
                                       .offset = buffer.start_of(view.offset_bytes, size_bytes),
                                       .range = static_cast<vk::DeviceSize>(size_bytes)});
  return texture;
}

}  // namespace textune::vulkan
