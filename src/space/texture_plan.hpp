#pragma once

#include <array>
#include <optional>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/texture_state.hpp"
#include "model/variant.hpp"
#include "space/memory_plan.hpp"

namespace textune {

/// Which sampling calls a kernel makes.
enum class Access { texels, base_level, lod, gradients, any };
Access access_of(const Problem& problem);
Access access_of(LevelFrom level_from);

/// How the texture unit is brought to mean what the sampler says.
struct TexturePlan {
  /// Of each plane. Its type is 1d_buffer for a linear texture.
  ArrayShape shape;
  TextureState state;
  /// Whether fetches return converted numbers. If not, they return codes, decoded in software.
  bool float_lanes = true;
  /// Integers are filtered as normalised: value = fetched * scale + bias. A bias comes with a copy
  /// whose sign bits are flipped.
  double scale = 1;
  double bias = 0;
  /// The axes whose address mode is carried out on the coordinate, not by the texture unit.
  std::array<bool, 3> emulated{};
  int slice_axis = 0;            ///< 1 or 2 where layers are stored along y or z.
  bool depth_in_layers = false;  ///< A volume whose z is blended in software.
  bool hardware_cube = false;
  bool hardware_levels = false;
  bool hardware_gradients = false;
};

/// Whether the fetch leaves addressing and filtering to the texture unit.
constexpr bool filters_in_hardware(Fetch fetch) {
  return fetch == Fetch::hardware || fetch == Fetch::hybrid;
}

/// Plans even what the device can't do: the legality rules judge the result.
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
