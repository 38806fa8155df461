#pragma once

#include <array>
#include <optional>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/texture_state.hpp"
#include "model/variant.hpp"
#include "space/memory_plan.hpp"

namespace textune {

/// Which sampling calls a kernel makes. `texels` reads by index, unfiltered, and `any` stands for a
/// user's kernel.
enum class Access { texels, base_level, lod, gradients, any };
Access access_of(const Problem& problem);
Access access_of(LevelFrom level_from);

/// How to set up a texture, and what the kernel must do around each fetch, so that the result is
/// what the user's sampler means.
struct TexturePlan {
  /// The shape of one texture. Channels that are split into planes make several, all of this shape.
  /// A linear texture has the type 1d_buffer.
  ArrayShape shape;
  TextureState state;
  /// Whether fetches return floats that the hardware has converted. If not, they return the stored
  /// bits as integers, which the kernel decodes.
  bool returns_floats = true;
  /// Integers are filtered as unorm and scaled back: value = fetched * scale + bias. Signed ones
  /// have a bias, and are read from a copy whose sign bits are flipped.
  double scale = 1;
  double bias = 0;
  /// For each axis, whether the kernel applies the address mode itself, by moving the coordinate.
  std::array<bool, 3> emulated{};
  /// This is 1 or 2 where layers are stored along the texture's y or z, else 0.
  int slice_axis = 0;
  /// Whether a volume is stored as layers, so that the kernel must blend along z.
  bool depth_in_layers = false;
  /// These say whether the texture unit, and not the kernel, finds a cube's face, blends mip
  /// levels, and chooses the level from gradients.
  bool hardware_cube = false;
  bool hardware_levels = false;
  bool hardware_gradients = false;
  bool operator==(const TexturePlan&) const = default;
};

/// Whether the fetch leaves addressing and filtering to the texture unit.
constexpr bool filters_in_hardware(Fetch fetch) {
  return fetch == Fetch::hardware || fetch == Fetch::hybrid;
}

/// Makes a plan even where the device can't carry it out. The legality rules judge that afterwards.
TexturePlan plan_texture(const Input& input, const Method& method, const StoredTexel& texel,
                         Access access, const DeviceInfo& device);

/// Sets the state's limits on the level of detail, for as many levels as the input has.
void clamp_levels(TexturePlan& plan, const Input& input, Access access);

/// The state for one plane, which has its own channels' border colour.
TextureState state_of_plane(const TexturePlan& plan, const Sampler& sampler,
                            const StoredTexel& texel, int plane);

/// The sampler's filter on each axis, or point where no filter applies.
std::array<Filter, 3> effective_filters(const Input& input, Access access);

}  // namespace textune
