// Spells the driver's descriptors for the CUDA runtime, which an emitted header uses. It decides
// nothing, so the header's textures are those that were timed.

#include <fmt/ranges.h>

#include "backends/cuda/descriptors.hpp"
#include "backends/cuda/header.hpp"

namespace textune::cuda {
namespace {

std::string runtime_channels(Format format) {
  std::array bits{0, 0, 0, 0};
  for (int c = 0; c < format.channels; ++c) bits[c] = traits(format.scalar).bits_of(c);
  constexpr std::array kinds{"Unsigned", "Signed", "Float"};
  return fmt::format("cudaCreateChannelDesc({}, cudaChannelFormatKind{})", fmt::join(bits, ", "),
                     traits(format.scalar).is_compressed()
                         ? block_format(format.scalar).runtime_kind
                     : array_format(format) == packed_1010102
                         ? "UnsignedNormalized1010102"
                         : kinds[static_cast<std::size_t>(traits(format.scalar).kind)]);
}

std::string runtime_array_flags(unsigned flags) {
  std::vector<std::string_view> names;
  for (const auto& [flag, name] : {std::pair{CUDA_ARRAY3D_LAYERED, "cudaArrayLayered"},
                                   {CUDA_ARRAY3D_CUBEMAP, "cudaArrayCubemap"},
                                   {CUDA_ARRAY3D_SURFACE_LDST, "cudaArraySurfaceLoadStore"},
                                   {CUDA_ARRAY3D_TEXTURE_GATHER, "cudaArrayTextureGather"}}) {
    if ((flags & flag) != 0) names.emplace_back(name);
  }
  return names.empty() ? "cudaArrayDefault" : fmt::format("{}", fmt::join(names, " | "));
}

const char* runtime_filter(CUfilter_mode mode) {
  return mode == CU_TR_FILTER_MODE_LINEAR ? "cudaFilterModeLinear" : "cudaFilterModePoint";
}

std::string runtime_state(const CUDA_TEXTURE_DESC& state, Format format) {
  constexpr std::array modes{"Wrap", "Clamp", "Mirror", "Border"};
  std::string code;
  for (int axis = 0; axis < 3; ++axis) {
    code += api_setting(fmt::format("state.addressMode[{}]", axis),
                        fmt::format("cudaAddressMode{}", modes.at(state.addressMode[axis])));
  }
  code +=
      api_setting("state.filterMode", runtime_filter(state.filterMode)) +
      api_setting("state.mipmapFilterMode", runtime_filter(state.mipmapFilterMode)) +
      api_setting("state.readMode", traits(format.scalar).normalized ? "cudaReadModeNormalizedFloat"
                                                                     : "cudaReadModeElementType") +
      api_setting("state.maxAnisotropy", state.maxAnisotropy);
  for (const auto& [flag, field] :
       {std::pair{CU_TRSF_NORMALIZED_COORDINATES, "state.normalizedCoords"},
        {CU_TRSF_SRGB, "state.sRGB"},
        {CU_TRSF_SEAMLESS_CUBEMAP, "state.seamlessCubemap"},
        {CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION, "state.disableTrilinearOptimization"}}) {
    if ((state.flags & flag) != 0) code += api_setting(field, 1);
  }
  for (const auto& [value, field] : {std::pair{state.mipmapLevelBias, "state.mipmapLevelBias"},
                                     {state.minMipmapLevelClamp, "state.minMipmapLevelClamp"},
                                     {state.maxMipmapLevelClamp, "state.maxMipmapLevelClamp"}}) {
    if (value != 0) code += api_setting(field, float_literal(value));
  }
  return code;
}

std::string texture_settings(const Input& input, const StoragePlan& plan) {
  // The header clamps the level of detail to the levels that each source has.
  Input deepest = input;
  if (input.image.levels > 1) deepest.image.levels = 32;
  TexturePlan texture = *plan.texture;
  clamp_levels(texture, deepest, plan.access);
  const ArrayShape& shape = texture.shape;
  const auto descriptor = [&](int plane) {
    return texture_descriptor(shape.type, shape.format,
                              state_of_plane(texture, input.sampler, plan.texel, plane));
  };
  std::string code = api_setting("format", runtime_channels(shape.format)) +
                     api_setting("dimensions", dimensions(shape.type)) +
                     api_setting("flags", runtime_array_flags(array_descriptor(shape).Flags)) +
                     api_setting("mipmapped", shape.mipmapped ? 1 : 0) +
                     runtime_state(descriptor(0), shape.format);
  for (int plane = 0; plane < plan.texel.pieces; ++plane) {
    for (int c = 0; c < 4; ++c) {
      if (const float border = descriptor(plane).borderColor[c]; border != 0)
        code += api_setting(fmt::format("border[{}][{}]", plane, c), float_literal(border));
    }
  }
  return code;
}

}  // namespace

std::string runtime_settings(const EmittedVariant& variant, std::size_t input) {
  const StoragePlan& plan = variant.plans[input];
  if (plan.texture) return texture_settings(variant.tuned.problem.inputs[input], plan);
  if (!is_constant_symbol(plan, dialect)) return "";
  const std::string scope = "textune_detail::" + variant.scopes[input];
  return api_setting("symbol", scope + "::constant_memory") +
         api_setting("claim_symbol", "&" + scope + "::constant_claim") +
         "    static std::atomic<bool> claims[textune_most_devices];\n" +
         api_setting("claims", "claims");
}

}  // namespace textune::cuda
