#include "space/texture_plan.hpp"

#include <algorithm>
#include <cmath>

namespace textune {
namespace {

bool uses_levels(Access access) { return access >= Access::lod; }

Format code_format(Format piece) {
  if (piece.scalar == Scalar::f64) return {Scalar::u32, 2 * piece.channels};
  const int bytes = traits(piece.scalar).bytes;
  return {bytes == 1 ? Scalar::u8 : bytes == 2 ? Scalar::u16 : Scalar::u32, stored_words(piece)};
}

// The hardware decodes sRGB in every channel but the last of two or four.
bool alpha_stays_in_place(Format format, const StoredTexel& texel) {
  return is_srgb_channel(format, format.channels - 1)
             ? texel.piece.channels != 2 && texel.slices == 1
             : texel.piece.channels == format.channels;
}

void choose_format(const Input& input, const Method& method, const StoredTexel& texel,
                   const DeviceInfo& device, TexturePlan& plan) {
  const Scalar scalar = texel.piece.scalar;
  const ScalarTraits& stored = traits(scalar);
  const bool is_integer = !stored.normalized && stored.kind != ChannelKind::floating;
  plan.shape.format = texel.piece;
  if (is_integer && plan.state.linear && stored.bytes <= 2) {
    plan.shape.format.scalar = stored.bytes == 1 ? Scalar::unorm8 : Scalar::unorm16;
    plan.scale = traits(plan.shape.format.scalar).max_code();
    plan.bias = stored.kind == ChannelKind::signed_integer ? -(stored.max_code() + 1) : 0;
    return;
  }
  // A gather does not return snorm8 and sRGB exactly, and exactness is its purpose.
  const bool inexact_gather =
      method.fetch == Fetch::gather && (scalar == Scalar::snorm8 || is_srgb(scalar));
  // A format that the device lacks is fetched as integers, but only a whole texel can be.
  const bool lacked = !plan.state.linear && !stored.is_compressed() &&
                      device.format_lack(texel.piece, name_of(method.storage));
  plan.returns_floats =
      !is_integer && scalar != Scalar::f64 && !inexact_gather && !lacked &&
      method.storage != Storage::surface &&
      (scalar != Scalar::srgb8 || alpha_stays_in_place(input.image.format, texel));
  if (!plan.returns_floats && !stored.is_compressed()) plan.shape.format = code_format(texel.piece);
}

// Hardware rounds a border colour to the texel's format, so only some survive.
bool holds_border(const Input& input, const Method& method, const TexturePlan& plan,
                  const DeviceInfo& device) {
  const bool ranged = method.narrow == Narrowing::unorm8 || method.narrow == Narrowing::unorm16;
  if (ranged || plan.bias != 0) return false;
  const Scalar scalar = plan.shape.format.scalar;
  const bool has_colour = plan.returns_floats && !device.lacks.contains(Feature::border_colour);
  const auto survives = [&](double value) {
    if (value == 0 || !has_colour) return value == 0;
    if (scalar == Scalar::f16) return half_to_double(double_to_half(value)) == value;
    return scalar == Scalar::f32 || value == plan.scale;
  };
  const auto& border = input.sampler.border;
  return std::all_of(border.begin(), border.begin() + std::min(input.image.format.channels, 4),
                     survives);
}

bool is_layered(ImageType type) {
  return type == ImageType::d1_array || type == ImageType::d2_array;
}

bool may_normalize(const TexturePlan& plan, const DeviceInfo& device) {
  return !is_layered(plan.shape.type) || !device.lacks.contains(Feature::normalized_layers);
}

bool takes_texel_coordinates(const ArrayShape& shape, const DeviceInfo& device) {
  const bool flat = !has_slices(shape.type) && !shape.gather;
  return flat || !device.lacks.contains(Feature::texel_coordinates);
}

void choose_addressing(const Input& input, const Method& method, const DeviceInfo& device,
                       TexturePlan& plan) {
  const int axes = plan.depth_in_layers ? 2 : dimensions(input.image.type);
  const auto& wanted = input.sampler.address;
  auto& modes = plan.state.address;
  for (int axis = 0; axis < axes; ++axis) {
    const Address mode = wanted[axis];
    // Wrap can't be emulated by moving the coordinate, since a fetch at the seam blends both ends.
    const bool native = mode == Address::wrap ||
                        (mode == Address::mirror && may_normalize(plan, device)) ||
                        (mode == Address::border && holds_border(input, method, plan, device));
    modes[axis] = native ? mode : Address::clamp;
  }
  if (device.lacks.contains(Feature::address_per_axis)) {
    const auto count = [&](Address mode) { return std::count(&modes[0], &modes[0] + axes, mode); };
    modes.fill(count(Address::wrap) > 0  ? Address::wrap
               : count(modes[0]) == axes ? modes[0]
                                         : Address::clamp);
  }
  for (int axis = 0; axis < axes; ++axis) plan.emulated[axis] = modes[axis] != wanted[axis];
  plan.state.normalized = std::ranges::any_of(
      modes, [](Address mode) { return mode == Address::wrap || mode == Address::mirror; });
}

ImageType texture_type(ImageType type, Storage storage) {
  const bool flat = dimensions(type) == 1;
  if (storage == Storage::linear) return ImageType::d1_buffer;
  if (storage == Storage::pitch2d) return ImageType::d2;
  if (storage == Storage::layered) return flat ? ImageType::d1_array : ImageType::d2_array;
  if (is_cube(type)) return ImageType::d2_array;
  if (storage == Storage::array && is_layered(type)) return flat ? ImageType::d2 : ImageType::d3;
  return type == ImageType::d1_buffer ? ImageType::d1 : type;
}

void choose_shape(const Image& image, const Method& method, const StoredTexel& texel,
                  const DeviceInfo& device, TexturePlan& plan) {
  ArrayShape& shape = plan.shape;
  shape.type = texture_type(image.type, method.storage);
  shape.box = stored_box(image, texel);
  shape.levels = image.levels;
  shape.mipmapped = method.storage == Storage::mipmapped;
  shape.surface = method.storage == Storage::surface;
  shape.gather = method.fetch == Fetch::gather;
  shape.linear_tiling =
      method.storage == Storage::pitch2d && device.lacks.contains(Feature::chosen_pitch);
  plan.depth_in_layers = image.type == ImageType::d3 && shape.type == ImageType::d2_array;
  if (image.type == ImageType::d2_array && shape.type == ImageType::d3) plan.slice_axis = 2;
  if (image.type == ImageType::d1_array && shape.type == ImageType::d2) {
    plan.slice_axis = 1;
    shape.box = {shape.box[0], shape.box[2], 1};
  }
}

// Decides whether the texture unit also handles cube faces, mip levels and gradients.
void choose_cube_and_mip_handling(const Input& input, const Method& method, Access access,
                                  const DeviceInfo& device, TexturePlan& plan) {
  const Sampler& sampler = input.sampler;
  const auto filters = effective_filters(input, access);
  const int axes = dimensions(input.image.type);
  if (filters[0] > Filter::linear ||
      std::count(&filters[0], &filters[0] + axes, filters[0]) != axes) {
    return;
  }
  const bool has_mips = input.image.levels > 1;
  // The unit clamps even a plain fetch to min_lod, and a user's kernel may make one.
  if (has_mips && access == Access::any && sampler.min_lod > 0) return;
  if (has_mips && uses_levels(access) && std::abs(sampler.lod_bias) > device.limits.max_lod_bias)
    return;
  const bool can_blend_levels = plan.returns_floats || sampler.mip_filter == Filter::point;
  const bool takes_gradients = method.level_choice == LevelChoice::hardware && plan.returns_floats;
  if (is_cube(input.image.type)) {
    const bool seamless = sampler.seamless && access != Access::texels;
    const bool clamped =
        sampler.address[0] == Address::clamp && sampler.address[1] == Address::clamp;
    // Anisotropic taps in software are placed on a face, which a fetch by direction can't follow.
    const bool software_taps =
        access >= Access::gradients && sampler.anisotropy > 1 && !(has_mips && takes_gradients);
    if (method.storage == Storage::layered || !(seamless || clamped) ||
        (has_mips && !can_blend_levels) || software_taps)
      return;
    plan.hardware_cube = true;
    plan.shape.type = input.image.type;
    plan.emulated = {};
    plan.state.address.fill(Address::clamp);
    plan.state.seamless = seamless;
    plan.state.normalized = true;
  }
  plan.hardware_levels = has_mips && (uses_levels(access) || plan.hardware_cube) &&
                         can_blend_levels && plan.emulated == std::array<bool, 3>{} &&
                         plan.hardware_cube == is_cube(input.image.type);
  if (!plan.hardware_levels) return;
  plan.hardware_gradients = access >= Access::gradients && takes_gradients;
  plan.state.mip_linear = sampler.mip_filter == Filter::linear;
  plan.state.trilinear_optimisation = method.trilinear_optimisation;
  plan.state.anisotropy = plan.hardware_gradients ? sampler.anisotropy : 1;
  if (!uses_levels(access)) return;  // Every fetch is a plain one, of level 0.
  plan.state.lod_bias = static_cast<float>(sampler.lod_bias);
  clamp_levels(plan, input, access);
}

}  // namespace

void clamp_levels(TexturePlan& plan, const Input& input, Access access) {
  if (!plan.hardware_levels || !uses_levels(access)) return;
  const double last = input.image.levels - 1;
  plan.state.min_lod = static_cast<float>(std::clamp(input.sampler.min_lod, 0.0, last));
  plan.state.max_lod = static_cast<float>(std::clamp(input.sampler.max_lod, 0.0, last));
}

Access access_of(LevelFrom level_from) {
  return level_from == LevelFrom::base  ? Access::base_level
         : level_from == LevelFrom::lod ? Access::lod
                                        : Access::gradients;
}

Access access_of(const Problem& problem) {
  if (problem.kernel) return Access::any;
  return pattern_reads_texels(problem) ? Access::texels : access_of(pattern_level_from(problem));
}

std::array<Filter, 3> effective_filters(const Input& input, Access access) {
  std::array filters{Filter::point, Filter::point, Filter::point};
  if (access != Access::texels) {
    std::copy_n(input.sampler.filter.begin(), dimensions(input.image.type), filters.begin());
  }
  return filters;
}

TexturePlan plan_texture(const Input& input, const Method& method, const StoredTexel& texel,
                         Access access, const DeviceInfo& device) {
  TexturePlan plan;
  choose_shape(input.image, method, texel, device, plan);
  const bool in_hardware = filters_in_hardware(method.fetch);
  const auto filters = effective_filters(input, access);
  plan.state.linear =
      in_hardware && std::any_of(filters.begin(), filters.end() - (plan.depth_in_layers ? 1 : 0),
                                 [](Filter filter) { return filter != Filter::point; });
  plan.state.max_lod = static_cast<float>(input.image.levels - 1);
  choose_format(input, method, texel, device, plan);
  if (in_hardware || method.fetch == Fetch::gather) choose_addressing(input, method, device, plan);
  if (in_hardware) {
    // With a normalised texture, coordinates that are normalised already need no rescaling.
    const bool comes_normalized =
        is_cube(input.image.type) || (input.sampler.normalized && input.sampler.centre == 0.5);
    plan.state.normalized |=
        comes_normalized && access != Access::texels && may_normalize(plan, device);
    choose_cube_and_mip_handling(input, method, access, device, plan);
  }
  plan.state.normalized |= plan.shape.mipmapped || !takes_texel_coordinates(plan.shape, device);
  return plan;
}

TextureState state_of_plane(const TexturePlan& plan, const Sampler& sampler,
                            const StoredTexel& texel, int plane) {
  TextureState state = plan.state;
  if (!plan.returns_floats || std::ranges::count(state.address, Address::border) == 0) return state;
  for (int lane = 0; lane < std::min(texel.piece.channels, 4); ++lane) {
    const int channel = texel.slices > 1 ? 0 : plane * texel.piece.channels + lane;
    state.border[lane] = static_cast<float>(sampler.border[channel % 4] / plan.scale);
  }
  return state;
}

}  // namespace textune
