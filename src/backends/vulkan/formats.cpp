#include "backends/vulkan/formats.hpp"

#include <fmt/format.h>

#include "model/variant.hpp"

namespace textune::vulkan {
namespace {

vk::Format spelling_of(Format format) {
  using enum Scalar;
  using enum vk::Format;
  // The columns are for 1, 2 and 4 channels, and a packed format has only its own. Vulkan would
  // decode the second of two sRGB channels, which in textune is alpha.
  static const std::map<Scalar, std::array<vk::Format, 3>> spellings{
      {u8, {eR8Uint, eR8G8Uint, eR8G8B8A8Uint}},
      {i8, {eR8Sint, eR8G8Sint, eR8G8B8A8Sint}},
      {u16, {eR16Uint, eR16G16Uint, eR16G16B16A16Uint}},
      {i16, {eR16Sint, eR16G16Sint, eR16G16B16A16Sint}},
      {u32, {eR32Uint, eR32G32Uint, eR32G32B32A32Uint}},
      {i32, {eR32Sint, eR32G32Sint, eR32G32B32A32Sint}},
      {unorm8, {eR8Unorm, eR8G8Unorm, eR8G8B8A8Unorm}},
      {snorm8, {eR8Snorm, eR8G8Snorm, eR8G8B8A8Snorm}},
      {unorm16, {eR16Unorm, eR16G16Unorm, eR16G16B16A16Unorm}},
      {snorm16, {eR16Snorm, eR16G16Snorm, eR16G16B16A16Snorm}},
      {srgb8, {eR8Srgb, eUndefined, eR8G8B8A8Srgb}},
      {f16, {eR16Sfloat, eR16G16Sfloat, eR16G16B16A16Sfloat}},
      {f32, {eR32Sfloat, eR32G32Sfloat, eR32G32B32A32Sfloat}},
      {rgb10a2, {eA2B10G10R10UnormPack32}},
      {rg11b10f, {eB10G11R11UfloatPack32}},
      {rgb9e5, {eE5B9G9R9UfloatPack32}},
      {bc1, {eBc1RgbaUnormBlock}},
      {bc1_srgb, {eBc1RgbaSrgbBlock}},
      {bc2, {eBc2UnormBlock}},
      {bc2_srgb, {eBc2SrgbBlock}},
      {bc3, {eBc3UnormBlock}},
      {bc3_srgb, {eBc3SrgbBlock}},
      {bc4, {eBc4UnormBlock}},
      {bc4_signed, {eBc4SnormBlock}},
      {bc5, {eBc5UnormBlock}},
      {bc5_signed, {eBc5SnormBlock}},
      {bc6h, {eBc6HUfloatBlock}},
      {bc6h_signed, {eBc6HSfloatBlock}},
      {bc7, {eBc7UnormBlock}},
      {bc7_srgb, {eBc7SrgbBlock}},
  };
  const auto row = spellings.find(format.scalar);
  if (traits(format.scalar).is_packed()) return row->second[0];
  const bool exists = row != spellings.end() && format.channels <= 4 && format.channels != 3;
  return exists ? row->second[format.channels / 2] : eUndefined;
}

constexpr auto unnamed = "Vulkan has no such format";

}  // namespace

vk::Format texel_format(Format format) {
  if (spelling_of(format) == vk::Format::eUndefined) refuse_call(unnamed);
  return spelling_of(format);
}

vk::Format storage_format(int texel_bytes) {
  if (texel_bytes >= 4) return texel_format({Scalar::u32, texel_bytes / 4});
  return texel_format({texel_bytes == 1 ? Scalar::u8 : Scalar::u16, 1});
}

bool reads_integers(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  return type.kind != ChannelKind::floating && !type.normalized;
}

std::map<std::string, std::string> lacking_formats(const vk::raii::PhysicalDevice& device) {
  using enum vk::FormatFeatureFlagBits;
  const vk::FormatFeatureFlags sampled = eSampledImage | eTransferDst;
  const vk::FormatFeatureFlags stored = eStorageImage | eTransferDst;
  const bool has_more_storage_formats = device.getFeatures().shaderStorageImageExtendedFormats != 0;
  std::map<std::string, std::string> lacks;
  for (const Format format : texture_formats()) {
    const std::string name = to_string(format);
    if (spelling_of(format) == vk::Format::eUndefined) {
      lacks[name] = unnamed;
      continue;
    }
    const vk::FormatProperties has = device.getFormatProperties(spelling_of(format));
    if ((has.optimalTilingFeatures & sampled) != sampled) {
      lacks[name] = "the device can't sample this format";
      continue;
    }
    const auto require = [&](std::string_view use, bool possible, const char* reason) {
      if (!possible) lacks[fmt::format("{}:{}", name, use)] = reason;
    };
    const vk::FormatFeatureFlags filtered = has.optimalTilingFeatures & eSampledImageFilterLinear;
    require(filtered_use, filtered || reads_integers(format),
            "the device can't filter this format");
    require(name_of(Storage::linear), static_cast<bool>(has.bufferFeatures & eUniformTexelBuffer),
            "the device has no texel buffers of this format");
    require(name_of(Storage::pitch2d),
            (has.linearTilingFeatures & (sampled | filtered)) == (sampled | filtered),
            "the device can't sample this format in linear tiling");
    const int bytes = block_bytes(format);
    const auto as_words = device.getFormatProperties(storage_format(bytes)).optimalTilingFeatures;
    require(
        name_of(Storage::surface),
        (as_words & stored) == stored && (bytes == 4 || bytes == 16 || has_more_storage_formats),
        "the device has no storage images with texels of this size");
  }
  return lacks;
}

}  // namespace textune::vulkan
