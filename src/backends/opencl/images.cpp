#include "backends/opencl/images.hpp"

#include <algorithm>

#include "backends/opencl/formats.hpp"

namespace textune::opencl {
namespace {

bool is_listed(const cl::Context& context, cl_mem_flags access, cl_mem_object_type type,
               cl_image_format wanted) {
  std::vector<cl::ImageFormat> formats;
  check(context.getSupportedImageFormats(access, type, &formats), "clGetSupportedImageFormats");
  return std::ranges::any_of(formats, [&](const cl::ImageFormat& format) {
    return format.image_channel_order == wanted.image_channel_order &&
           format.image_channel_data_type == wanted.image_channel_data_type;
  });
}

AnyImage make_image(const cl::Context& context, ImageType type, Format format, const Extent& box,
                    cl_mem_flags access, cl_mem buffer = nullptr,
                    std::int64_t row_pitch_bytes = 0) {
  cl_image_desc description{};
  description.image_type = object_type(type).value;
  description.image_width = box[0];
  description.image_height = dimensions(type) > 1 ? box[1] : 0;
  description.image_depth = type == ImageType::d3 ? box[2] : 0;
  description.image_array_size = has_layers(type) ? box[2] : 0;
  description.image_row_pitch = row_pitch_bytes;
  description.buffer = buffer;
  const auto [order, channel_type] = image_format(format);
  const cl_image_format channels{order.value, channel_type.value};
  // Runtimes answer an unlisted format with misleading errors, and some print to stderr.
  if (!is_listed(context, access, description.image_type, channels)) {
    refuse_call("the runtime doesn't offer this image format");
  }
  cl_int status = CL_SUCCESS;
  AnyImage image(clCreateImage(context(), access, &channels, &description, nullptr, &status));
  check(status, "clCreateImage");
  return image;
}

cl::Sampler make_sampler(const cl::Context& context, const TextureState& state) {
  const auto [normalized, addressing, filter] = sampler_settings(state);
  return create<cl::Sampler>("clCreateSampler", context, normalized.value, addressing.value,
                             filter.value);
}

}  // namespace

cl::Buffer make_sub_buffer(const Buffer& whole, std::int64_t offset_bytes,
                           std::int64_t size_bytes) {
  const cl_buffer_region region{static_cast<std::size_t>(offset_bytes),
                                static_cast<std::size_t>(size_bytes)};
  cl_int status = CL_SUCCESS;
  cl::Buffer part = cl::Buffer(memory_of(whole))
                        .createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "clCreateSubBuffer");
  return part;
}

std::unique_ptr<Array> make_array(const cl::Context& context, const ArrayShape& shape) {
  // Never ask: PoCL 3.1 ends the process when it sees a level count.
  if (shape.mipmapped || shape.levels > 1) refuse_call("core OpenCL has no mipmapped images");
  auto array = std::make_unique<ClArray>();
  array->image = make_image(context, shape.type, shape.format, shape.box,
                            shape.surface ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
  array->shape = shape;
  return array;
}

std::unique_ptr<Texture> view_array(const cl::Context& context, const Array& array,
                                    const TextureState& state) {
  auto texture = std::make_unique<ClTexture>();
  texture->image = static_cast<const ClArray&>(array).image;
  texture->sampler = make_sampler(context, state);
  return texture;
}

std::unique_ptr<Texture> view_buffer(const cl::Context& context, const BufferView& view,
                                     ImageType type, Format format, const Extent& extent,
                                     const TextureState& state) {
  const std::int64_t row_bytes = dense_bytes(format, {extent[0], 1, 1});
  const std::int64_t pitch_bytes =
      type == ImageType::d2 ? std::max(view.row_pitch_bytes, row_bytes) : 0;
  auto texture = std::make_unique<ClTexture>();
  cl_mem memory = memory_of(*view.buffer)();
  if (view.offset_bytes != 0) {
    texture->window = make_sub_buffer(*view.buffer, view.offset_bytes,
                                      std::max(pitch_bytes * extent[1], row_bytes));
    memory = texture->window();
  }
  texture->image = make_image(context, type, format, extent, CL_MEM_READ_ONLY, memory, pitch_bytes);
  texture->sampler = make_sampler(context, state);
  return texture;
}

}  // namespace textune::opencl
