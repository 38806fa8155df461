#include "backends/opencl/formats.hpp"

#include <map>

#include "setup/device.hpp"

#define TEXTUNE_SPELT(name) \
  Constant { name, #name }

namespace textune::opencl {
namespace {

// No packed format is here: OpenCL's types hold their channels in the opposite order.
const std::map<Scalar, Constant>& channel_types() {
  using enum Scalar;
  static const std::map<Scalar, Constant> types{
      {u8, TEXTUNE_SPELT(CL_UNSIGNED_INT8)},    {i8, TEXTUNE_SPELT(CL_SIGNED_INT8)},
      {u16, TEXTUNE_SPELT(CL_UNSIGNED_INT16)},  {i16, TEXTUNE_SPELT(CL_SIGNED_INT16)},
      {u32, TEXTUNE_SPELT(CL_UNSIGNED_INT32)},  {i32, TEXTUNE_SPELT(CL_SIGNED_INT32)},
      {unorm8, TEXTUNE_SPELT(CL_UNORM_INT8)},   {snorm8, TEXTUNE_SPELT(CL_SNORM_INT8)},
      {unorm16, TEXTUNE_SPELT(CL_UNORM_INT16)}, {snorm16, TEXTUNE_SPELT(CL_SNORM_INT16)},
      {srgb8, TEXTUNE_SPELT(CL_UNORM_INT8)},    {f16, TEXTUNE_SPELT(CL_HALF_FLOAT)},
      {f32, TEXTUNE_SPELT(CL_FLOAT)},
  };
  return types;
}

}  // namespace

bool has_image_format(Format format) {
  const bool has_order =
      format.channels == 4 || (format.channels <= 2 && format.scalar != Scalar::srgb8);
  return has_order && channel_types().contains(format.scalar);
}

ImageFormat image_format(Format format) {
  if (!has_image_format(format)) refuse_call("OpenCL has no such image format");
  // The name came with OpenCL 2.0.
  constexpr Constant srgba{0x10C1, "0x10C1 /* CL_sRGBA */"};
  return {format.scalar == Scalar::srgb8 ? srgba
          : format.channels == 1         ? TEXTUNE_SPELT(CL_R)
          : format.channels == 2         ? TEXTUNE_SPELT(CL_RG)
                                         : TEXTUNE_SPELT(CL_RGBA),
          channel_types().at(format.scalar)};
}

Constant object_type(ImageType type) {
  if (is_cube(type)) refuse_call("OpenCL has no cube maps");
  static const std::map<ImageType, Constant> types{
      {ImageType::d1, TEXTUNE_SPELT(CL_MEM_OBJECT_IMAGE1D)},
      {ImageType::d1_buffer, TEXTUNE_SPELT(CL_MEM_OBJECT_IMAGE1D_BUFFER)},
      {ImageType::d1_array, TEXTUNE_SPELT(CL_MEM_OBJECT_IMAGE1D_ARRAY)},
      {ImageType::d2, TEXTUNE_SPELT(CL_MEM_OBJECT_IMAGE2D)},
      {ImageType::d2_array, TEXTUNE_SPELT(CL_MEM_OBJECT_IMAGE2D_ARRAY)},
      {ImageType::d3, TEXTUNE_SPELT(CL_MEM_OBJECT_IMAGE3D)},
  };
  return types.at(type);
}

SamplerSettings sampler_settings(const TextureState& state) {
  // OpenCL's CLAMP is what everyone else calls border.
  constexpr std::array modes{
      TEXTUNE_SPELT(CL_ADDRESS_REPEAT), TEXTUNE_SPELT(CL_ADDRESS_CLAMP_TO_EDGE),
      TEXTUNE_SPELT(CL_ADDRESS_MIRRORED_REPEAT), TEXTUNE_SPELT(CL_ADDRESS_CLAMP)};
  require_hardware_address(state.address[0], state.normalized);
  return {state.normalized ? TEXTUNE_SPELT(CL_TRUE) : TEXTUNE_SPELT(CL_FALSE),
          modes[static_cast<std::size_t>(state.address[0])],
          state.linear ? TEXTUNE_SPELT(CL_FILTER_LINEAR) : TEXTUNE_SPELT(CL_FILTER_NEAREST)};
}

}  // namespace textune::opencl

#undef TEXTUNE_SPELT
