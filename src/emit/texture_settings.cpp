// A texture plan in the words of the CUDA runtime or of OpenCL, for an emitted header.

#include <fmt/ranges.h>

#include "emit/emission.hpp"

namespace textune {
namespace {

template <class Value>
void assign_setting(std::string& code, std::string_view field, const Value& value) {
  code += fmt::format("    m.texture.{} = {};\n", field, value);
}

std::string cuda_channels(Format format) {
  if (format.scalar == Scalar::rgb10a2)
    return "cudaCreateChannelDesc(10, 10, 10, 2, cudaChannelFormatKindUnsignedNormalized1010102)";
  const ScalarTraits& scalar = traits(format.scalar);
  std::array bits{0, 0, 0, 0};
  std::fill_n(bits.begin(), format.channels, 8 * scalar.bytes);
  constexpr std::array kinds{"Unsigned", "Signed", "Float"};
  return fmt::format("cudaCreateChannelDesc({}, cudaChannelFormatKind{})", fmt::join(bits, ", "),
                     kinds[static_cast<std::size_t>(scalar.kind)]);
}

std::string cuda_array_flags(const ArrayShape& shape) {
  std::vector<std::string_view> flags;
  if (has_layers(shape.type)) flags.emplace_back("cudaArrayLayered");
  if (is_cube(shape.type)) flags.emplace_back("cudaArrayCubemap");
  if (shape.surface) flags.emplace_back("cudaArraySurfaceLoadStore");
  if (shape.gather) flags.emplace_back("cudaArrayTextureGather");
  return flags.empty() ? "cudaArrayDefault" : fmt::format("{}", fmt::join(flags, " | "));
}

void cuda_level_settings(std::string& code, const Sampler& sampler, const TexturePlan& texture) {
  const TextureState& state = texture.state;
  assign_setting(code, "mipmapped", 1);
  assign_setting(code, "state.mipmapFilterMode",
                 state.mip_linear ? "cudaFilterModeLinear" : "cudaFilterModePoint");
  assign_setting(code, "state.disableTrilinearOptimization", state.trilinear_optimisation ? 0 : 1);
  assign_setting(code, "state.maxAnisotropy", state.anisotropy);
  assign_setting(code, "state.mipmapLevelBias", float_literal(state.lod_bias));
  // The header clamps these to the levels that a source has.
  const Sampler limits = texture.hardware_levels ? sampler : Sampler{};
  assign_setting(code, "state.minMipmapLevelClamp",
                 float_literal(std::clamp(limits.min_lod, 0.0, 32.0)));
  assign_setting(code, "state.maxMipmapLevelClamp",
                 float_literal(std::clamp(limits.max_lod, 0.0, 32.0)));
}

std::string cuda_settings(const Input& input, const StoragePlan& plan) {
  const TexturePlan& texture = *plan.texture;
  const Format format = texture.shape.format;
  std::string code;
  assign_setting(code, "format", cuda_channels(format));
  assign_setting(code, "dimensions", dimensions(texture.shape.type));
  assign_setting(code, "flags", cuda_array_flags(texture.shape));
  constexpr std::array modes{"Wrap", "Clamp", "Mirror", "Border"};
  for (int axis = 0; axis < 3; ++axis) {
    assign_setting(code, fmt::format("state.addressMode[{}]", axis),
                   fmt::format("cudaAddressMode{}",
                               modes.at(static_cast<std::size_t>(texture.state.address[axis]))));
  }
  assign_setting(code, "state.filterMode",
                 texture.state.linear ? "cudaFilterModeLinear" : "cudaFilterModePoint");
  assign_setting(
      code, "state.readMode",
      traits(format.scalar).normalized ? "cudaReadModeNormalizedFloat" : "cudaReadModeElementType");
  assign_setting(code, "state.normalizedCoords", texture.state.normalized ? 1 : 0);
  if (format.scalar == Scalar::srgb8) assign_setting(code, "state.sRGB", 1);
  if (texture.state.seamless) assign_setting(code, "state.seamlessCubemap", 1);
  if (texture.shape.mipmapped) cuda_level_settings(code, input.sampler, texture);
  for (int plane = 0; plane < plan.texel.pieces; ++plane) {
    const auto border = state_of_plane(texture, input.sampler, plan.texel, plane).border;
    for (int lane = 0; lane < 4; ++lane) {
      if (border[lane] != 0)
        assign_setting(code, fmt::format("border[{}][{}]", plane, lane),
                       float_literal(border[lane]));
    }
  }
  return code;
}

std::string opencl_channel_type(Scalar scalar) {
  const ScalarTraits& t = traits(scalar);
  if (scalar == Scalar::rgb10a2) return "0x10E0 /* CL_UNORM_INT_101010_2 */";
  if (t.kind == ChannelKind::floating) return t.bytes == 2 ? "CL_HALF_FLOAT" : "CL_FLOAT";
  const bool is_signed = t.kind == ChannelKind::signed_integer;
  return fmt::format("CL_{}_INT{}", t.normalized ? (is_signed ? "SNORM" : "UNORM") : "UNSIGNED",
                     8 * t.bytes);
}

std::string opencl_settings(const StoragePlan& plan) {
  const TexturePlan& texture = *plan.texture;
  const Format format = texture.shape.format;
  constexpr std::array modes{"REPEAT", "CLAMP_TO_EDGE", "MIRRORED_REPEAT", "CLAMP"};
  std::string code;
  assign_setting(code, "format.image_channel_order",
                 format.scalar == Scalar::srgb8 ? "0x10C1 /* CL_sRGBA */"
                 : format.channels == 1         ? "CL_R"
                 : format.channels == 2         ? "CL_RG"
                                                : "CL_RGBA");
  assign_setting(code, "format.image_channel_data_type", opencl_channel_type(format.scalar));
  assign_setting(code, "type", "CL_MEM_OBJECT_IMAGE" + in_capitals(name_of(texture.shape.type)));
  assign_setting(
      code, "addressing",
      fmt::format("CL_ADDRESS_{}", modes.at(static_cast<std::size_t>(texture.state.address[0]))));
  assign_setting(code, "filter", texture.state.linear ? "CL_FILTER_LINEAR" : "CL_FILTER_NEAREST");
  assign_setting(code, "normalized", texture.state.normalized ? "CL_TRUE" : "CL_FALSE");
  return code;
}

}  // namespace

std::string texture_settings(const Input& input, const StoragePlan& plan, Backend language) {
  std::string code = language == Backend::cuda ? cuda_settings(input, plan) : opencl_settings(plan);
  if (plan.texture->slice_axis == 1) assign_setting(code, "layers_along_y", 1);
  return code;
}

}  // namespace textune
