#include "backends/opencl/images.hpp"

#include <algorithm>
#include <map>

namespace textune::opencl {
namespace {

cl_mem_object_type object_type(ImageType type) {
  if (is_cube(type)) refuse_call("OpenCL has no cube maps");
  static const std::map<ImageType, cl_mem_object_type> types{
      {ImageType::d1, CL_MEM_OBJECT_IMAGE1D},
      {ImageType::d1_buffer, CL_MEM_OBJECT_IMAGE1D_BUFFER},
      {ImageType::d1_array, CL_MEM_OBJECT_IMAGE1D_ARRAY},
      {ImageType::d2, CL_MEM_OBJECT_IMAGE2D},
      {ImageType::d2_array, CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {ImageType::d3, CL_MEM_OBJECT_IMAGE3D}};
  return types.at(type);
}

// rgb10a2 is left out: OpenCL's packed type holds its channels in the opposite order.
cl_image_format image_format(Format format) {
  using enum Scalar;
  static const std::map<Scalar, cl_channel_type> types{
      {u8, CL_UNSIGNED_INT8},    {i8, CL_SIGNED_INT8},     {u16, CL_UNSIGNED_INT16},
      {i16, CL_SIGNED_INT16},    {u32, CL_UNSIGNED_INT32}, {i32, CL_SIGNED_INT32},
      {unorm8, CL_UNORM_INT8},   {snorm8, CL_SNORM_INT8},  {unorm16, CL_UNORM_INT16},
      {snorm16, CL_SNORM_INT16}, {f16, CL_HALF_FLOAT},     {f32, CL_FLOAT}};
  static const std::map<int, cl_channel_order> orders{{1, CL_R}, {2, CL_RG}, {4, CL_RGBA}};
  if (format == Format{srgb8, 4}) return {CL_sRGBA, CL_UNORM_INT8};
  if (!types.contains(format.scalar) || !orders.contains(format.channels)) {
    refuse_call("OpenCL has no such image format");
  }
  return {orders.at(format.channels), types.at(format.scalar)};
}

bool is_listed(cl_context context, cl_mem_object_type type, cl_image_format wanted) {
  cl_uint count = 0;
  check(cl().GetSupportedImageFormats(context, CL_MEM_READ_ONLY, type, 0, nullptr, &count),
        "clGetSupportedImageFormats");
  std::vector<cl_image_format> formats(count);
  cl().GetSupportedImageFormats(context, CL_MEM_READ_ONLY, type, count, formats.data(), nullptr);
  return std::ranges::any_of(formats, [&](cl_image_format format) {
    return format.image_channel_order == wanted.image_channel_order &&
           format.image_channel_data_type == wanted.image_channel_data_type;
  });
}

Handle<cl_mem> make_image(cl_context context, ImageType type, Format format, const Extent& box,
                          cl_mem buffer = nullptr, std::int64_t row_pitch_bytes = 0) {
  cl_image_desc description{};
  description.image_type = object_type(type);
  description.image_width = box[0];
  description.image_height = dimensions(type) > 1 ? box[1] : 0;
  description.image_depth = type == ImageType::d3 ? box[2] : 0;
  description.image_array_size = has_layers(type) ? box[2] : 0;
  description.image_row_pitch = row_pitch_bytes;
  description.buffer = buffer;
  const cl_image_format channels = image_format(format);
  // Runtimes answer an unlisted format with misleading errors, and some print to stderr.
  if (!is_listed(context, description.image_type, channels)) {
    refuse_call("the runtime doesn't offer this image format");
  }
  return create("clCreateImage", cl().CreateImage, context, CL_MEM_READ_ONLY, &channels,
                &description, nullptr);
}

Handle<cl_sampler> make_sampler(cl_context context, const TextureState& state) {
  // OpenCL's CLAMP is what everyone else calls border.
  constexpr auto modes = std::to_array<cl_addressing_mode>(
      {CL_ADDRESS_REPEAT, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_CLAMP});
  const Address address = state.address[0];
  require_hardware_address(address, state.normalized);
  return create("clCreateSampler", cl().CreateSampler, context, state.normalized,
                modes[static_cast<std::size_t>(address)],
                state.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
}

}  // namespace

Handle<cl_mem> make_window(const Buffer& whole, std::int64_t offset_bytes,
                           std::int64_t size_bytes) {
  const cl_buffer_region region{static_cast<std::size_t>(offset_bytes),
                                static_cast<std::size_t>(size_bytes)};
  return create("clCreateSubBuffer", cl().CreateSubBuffer, memory_of(whole), 0,
                CL_BUFFER_CREATE_TYPE_REGION, &region);
}

std::unique_ptr<Array> make_array(cl_context context, const ArrayShape& shape) {
  // Never ask: PoCL 3.1 ends the process when it sees a level count.
  if (shape.mipmapped || shape.levels > 1) refuse_call("core OpenCL has no mipmapped images");
  auto array = std::make_unique<ClArray>();
  array->image = make_image(context, shape.type, shape.format, shape.box);
  array->shape = shape;
  return array;
}

std::unique_ptr<Texture> view_array(cl_context context, const Array& array,
                                    const TextureState& state) {
  auto texture = std::make_unique<ClTexture>();
  cl_mem image = static_cast<const ClArray&>(array).image.get();
  check(cl().RetainMemObject(image), "clRetainMemObject");
  texture->image.reset(image);
  texture->sampler = make_sampler(context, state);
  return texture;
}

std::unique_ptr<Texture> view_buffer(cl_context context, const BufferView& view, ImageType type,
                                     Format format, const Extent& extent,
                                     const TextureState& state) {
  const std::int64_t row_bytes = extent[0] * texel_bytes(format);
  const std::int64_t pitch_bytes =
      type == ImageType::d2 ? std::max(view.row_pitch_bytes, row_bytes) : 0;
  auto texture = std::make_unique<ClTexture>();
  cl_mem memory = memory_of(*view.buffer);
  if (view.offset_bytes != 0) {
    texture->window =
        make_window(*view.buffer, view.offset_bytes, std::max(pitch_bytes * extent[1], row_bytes));
    memory = texture->window.get();
  }
  texture->image = make_image(context, type, format, extent, memory, pitch_bytes);
  texture->sampler = make_sampler(context, state);
  return texture;
}

}  // namespace textune::opencl
