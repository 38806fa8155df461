#include "setup/device_host.hpp"

namespace textune::host {
namespace {

std::span<const std::byte> bytes_at(const void* start, std::size_t size) {
  return {static_cast<const std::byte*>(start), size};
}

/// The first update makes the exchange, and a later one finds it recorded.
const Exchange& exchange_once(Objects& objects, Exchange exchange) {
  if (objects.next_exchange == objects.exchanges.size()) {
    carry_out(objects.device, exchange);
    objects.exchanges.push_back(std::move(exchange));
  }
  return objects.exchanges[objects.next_exchange++];
}

}  // namespace

BufferView view_of(const textune_texels& texels) {
  return {texels.data, texels.offset, texels.row_pitch, texels.box[2] > 1 ? texels.slice_pitch : 0};
}

void carry_out(Device& device, Exchange& exchange) {
  if (exchange.is_read) return device.read(*exchange.buffer, 0, exchange.bytes);
  device.write(*exchange.buffer, 0, exchange.bytes);
}

textune_error textune_allocate(const textune_context* context, textune_buffer* buffer,
                               textune_int64 bytes, const void* content) {
  Objects& objects = *context->objects;
  *buffer = objects.buffers.emplace_back(objects.device.allocate(bytes)).get();
  if (content != nullptr) objects.device.write(**buffer, 0, bytes_at(content, bytes));
  return TEXTUNE_SUCCESS;
}

textune_error textune_copy(const textune_context* context, textune_buffer to, textune_int64 offset,
                           textune_pointer from, textune_int64 bytes, textune_stream /*stream*/) {
  context->objects->device.copy(*from, *to, offset, bytes);
  return TEXTUNE_SUCCESS;
}

textune_error textune_read(const textune_context* context, void* to, textune_pointer from,
                           std::size_t bytes, textune_stream /*stream*/) {
  std::memcpy(to, exchange_once(*context->objects, {from, Bytes(bytes), true}).bytes.data(), bytes);
  return TEXTUNE_SUCCESS;
}

textune_error textune_write(const textune_context* context, textune_buffer to, const void* from,
                            std::size_t bytes, textune_stream /*stream*/) {
  const auto written = bytes_at(from, bytes);
  exchange_once(*context->objects, {to, {written.begin(), written.end()}, false});
  return TEXTUNE_SUCCESS;
}

textune_error textune_launch(const textune_context* context, textune_kernel kernel,
                             const textune_int64* grid, const int* block,
                             const textune_arguments* arguments, textune_stream /*stream*/) {
  Objects& objects = *context->objects;
  objects.device.launch({&objects.kernels.program_of(*kernel),
                         kernel->entry,
                         {grid[0], grid[1], grid[2]},
                         {block[0], block[1], block[2]},
                         arguments->list});
  return TEXTUNE_SUCCESS;
}

textune_error textune_create_texture(const textune_context* context, textune_stage* stage,
                                     int plane, textune_texels texels) {
  auto& [device, kernels, input, plan, buffers, arrays, textures, exchanges, next] =
      *context->objects;
  ArrayShape shape = plan.texture->shape;
  shape.box = {texels.box[0], texels.box[1], texels.box[2]};
  const TextureState state = state_of_plane(*plan.texture, input.sampler, plan.texel, plane);
  if (stage->method.storage == TEXTUNE_LINEAR) {
    textures.push_back(device.linear_texture({texels.data, texels.offset}, shape.format,
                                             texels.bytes / block_bytes(shape.format)));
  } else if (stage->method.storage == TEXTUNE_PITCHED) {
    textures.push_back(device.pitched_texture(view_of(texels), shape.format, shape.box, state));
  } else {
    const Array& array = *arrays.emplace_back(device.create_array(shape));
    textures.push_back(shape.surface ? device.surface(array) : device.array_texture(array, state));
  }
  return TEXTUNE_SUCCESS;
}

textune_error textune_fill_array(const textune_context* context, textune_stage* /*stage*/,
                                 int level, int plane, textune_texels texels,
                                 textune_stream /*stream*/) {
  context->objects->device.copy_to_array(view_of(texels), *context->objects->arrays[plane], level);
  return TEXTUNE_SUCCESS;
}

void textune_add(textune_arguments* arguments, const void* value, std::size_t size) {
  const auto bytes = bytes_at(value, size);
  arguments->list.emplace_back(Bytes(bytes.begin(), bytes.end()));
}

void textune_add_buffer(textune_arguments* arguments, const textune_buffer* handle) {
  arguments->list.emplace_back(*handle);
}

}  // namespace textune::host
