#include <algorithm>
#include <bit>
#include <cstring>

#include "reference/sampler.hpp"
#include "stand_in/driver/textures.hpp"

namespace stand_in {
namespace {

using textune::Texel;

void kernel_must(bool holds, const char* rule) { require(holds, rule, CUDA_ERROR_ILLEGAL_ADDRESS); }

const Texture& live_object(const Context& context, CUtexObject handle, Geometry geometry,
                           bool is_surface) {
  const auto found = context.textures.find(handle);
  kernel_must(found != context.textures.end() && found->second->is_surface == is_surface,
              "a kernel read through a handle that is no such object");
  const Texture& texture = *found->second;
  kernel_must(texture.array ? !texture.array->destroyed : !texture.memory.expired(),
              "a kernel read a texture whose memory was freed");
  kernel_must(texture.geometry == geometry, "a kernel's fetch doesn't match the texture's type");
  return texture;
}

textune::ImageView texels_of(const Texture& texture) {
  if (!texture.array) return {texture.image, texture.first_texel, texture.pitch_bytes};
  textune::ImageView view(texture.array->texels);
  view.image = &texture.image;
  view.levels = view.levels.subspan(texture.level);
  return view;
}

textune::Coordinate coordinate_of(const Texture& texture, const Fetch& fetch) {
  textune::Coordinate coordinate{.lod = fetch.lod};
  for (int axis = 0; axis < 3; ++axis) {
    coordinate.at[axis] = fetch.at[axis];
    coordinate.dx[axis] = fetch.dx[axis];
    coordinate.dy[axis] = fetch.dy[axis];
  }
  // The index is unsigned, so a negative one reads the last layer.
  coordinate.layer = fetch.layer < 0 ? static_cast<int>(texture.image.layers) - 1 : fetch.layer;
  if (fetch.form == Form::lod) coordinate.level_from = textune::LevelFrom::lod;
  if (fetch.form == Form::gradients) coordinate.level_from = textune::LevelFrom::gradients;
  // A plain fetch asks for level 0 and takes no bias, but is reported to obey the level clamps.
  if (fetch.form == Form::plain && texture.image.levels > 1 && texture.sampler.min_lod > 0) {
    coordinate.level_from = textune::LevelFrom::lod;
    coordinate.lod = -texture.sampler.lod_bias;
  }
  return coordinate;
}

Texel fetch_element(const Texture& texture, std::int64_t index) {
  const std::int64_t offset = index * block_bytes(texture.image.format);
  if (index < 0 || offset >= texture.pitch_bytes) return {};
  return sample_nvidia({texture.image, texture.first_texel + offset, texture.pitch_bytes},
                       texture.sampler, {.at = {0.5, 0.5, 0.5}});
}

Texel fetch_footprint(const Texture& texture, const Fetch& fetch) {
  kernel_must(texture.array && (texture.array->flags & CUDA_ARRAY3D_TEXTURE_GATHER) != 0,
              "a kernel gathered from an array that was not made for it");
  kernel_must(fetch.layer >= 0 && fetch.layer < 4, "gather has four channels");
  const auto four = gather_nvidia(texels_of(texture), texture.sampler,
                                  {.at = {fetch.at[0], fetch.at[1], 0}}, fetch.layer);
  return {four[0], four[1], four[2], four[3]};
}

Texel fetch_values(const Texture& texture, const Fetch& fetch) {
  if (fetch.geometry == Geometry::linear) return fetch_element(texture, fetch.layer);
  if (fetch.form == Form::gather) return fetch_footprint(texture, fetch);
  Texel value = sample_nvidia(texels_of(texture), texture.sampler, coordinate_of(texture, fetch));
  for (int c = 0; texture.blends_border_row && c < texture.image.format.channels; ++c) {
    value[c] = (value[c] + texture.sampler.border[c]) / 2;
  }
  return value;
}

}  // namespace

Words fetch_texture(const Context& context, CUtexObject handle, const Fetch& fetch) {
  const Texture& texture = live_object(context, handle, fetch.geometry, false);
  Texel value = fetch_values(texture, fetch);
  if (texture.image.format.channels == 3 && fetch.form != Form::gather) value[3] = 1;
  const textune::ScalarTraits& type = traits(texture.image.format.scalar);
  const bool floats = type.normalized || type.kind == textune::ChannelKind::floating;
  Words words{};
  for (int c = 0; c < 4; ++c) {
    words.word[c] = floats ? std::bit_cast<unsigned>(static_cast<float>(value[c]))
                           : static_cast<unsigned>(static_cast<std::int64_t>(value[c]));
  }
  return words;
}

void access_surface(const Context& context, CUsurfObject handle, const SurfaceAccess& access) {
  const Texture& surface = live_object(context, handle, access.geometry, true);
  const textune::Extent box = level_box(surface.image);
  const std::int64_t row_bytes = box[0] * block_bytes(surface.image.format);
  require(access.x_bytes % access.size == 0, "a surface access is misaligned: x counts bytes",
          CUDA_ERROR_MISALIGNED_ADDRESS);
  kernel_must(access.size <= row_bytes, "a surface access is wider than the row");
  const textune::Extent given{access.x_bytes, access.y, access.z};
  const textune::Extent last{(row_bytes / access.size - 1) * access.size, box[1] - 1, box[2] - 1};
  textune::Extent at{};
  for (int axis = 0; axis < 3; ++axis)
    at[axis] = std::clamp<std::int64_t>(given[axis], 0, last[axis]);
  kernel_must(at == given || access.boundary != Boundary::trap, "a surface access is out of range");
  if (at != given && access.boundary == Boundary::zero) {
    if (!access.writes) std::memset(access.value, 0, access.size);
    return;
  }
  void* texel =
      &surface.array->texels.levels[surface.level][(at[2] * box[1] + at[1]) * row_bytes + at[0]];
  std::memcpy(access.writes ? texel : access.value, access.writes ? access.value : texel,
              access.size);
}

}  // namespace stand_in
