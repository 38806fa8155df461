#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string>

#include "model/image.hpp"

namespace textune {

TEXTUNE_NAMED_ENUM(DeviceKind, gpu, cpu);

/// The abilities that a device's runtime may lack, or get wrong.
TEXTUNE_NAMED_ENUM(
    Feature,
    textures,        ///< The device has textures of some kind.
    linear_texture,  ///< A 1D texture can be bound to a buffer.
    pitch2d,         ///< A 2D texture can be bound to a buffer.
    mipmaps,         ///< Mip levels work, with explicit-level fetches and gradients.
    cubemaps, gather, surfaces,
    border_colour,  ///< The border colour may be other than 0.
    address_per_axis,
    normalized_layers,  ///< Layers stay whole numbers under normalised coordinates.
    f64,
    texture_offset,     ///< A texture over a buffer may start past the buffer's first byte.
    skip_zero_weights,  ///< The hardware filter ignores a NaN whose weight is 0.
    anisotropy,
    cube_seams,    ///< The hardware filter can stop at the edges of a cube's faces.
    chosen_pitch,  ///< A pitched texture views a buffer. Otherwise it is an array in linear tiling.
    texel_coordinates,  ///< Layers, volumes and gathers take coordinates that aren't normalised.
    lone_gradients,  ///< Anisotropic taps follow a fetch's own gradients, and not other threads'.
    long_loops,      ///< A kernel's loops may run any number of times.
    block_compression, packed_floats);

/// In `DeviceInfo::lacks_formats`, this use of a format stands beside the storages' names.
constexpr std::string_view filtered_use = "filtered";

struct Limits {
  /// The largest box (width, height, slices) of each kind of resource. A key is "linear",
  /// "pitch2d", "gather" or an image type's name, perhaps after "mipmapped_" or "surface_".
  std::map<std::string, Extent> max_box;
  std::int64_t max_pitch_bytes = 0;
  std::int64_t base_alignment_bytes = 512;
  std::int64_t pitch_alignment_bytes = 32;
  /// OpenCL gives the alignments of a texture over a buffer in texels. Both kinds must hold.
  std::int64_t base_alignment_texels = 1;
  std::int64_t pitch_alignment_texels = 1;
  std::int64_t memory_bytes = 0;
  std::int64_t max_allocation_bytes = 0;
  std::int64_t shared_bytes = 0;
  std::int64_t constant_bytes = 0;
  int max_threads = 1024;
  std::array<int, 3> max_block{1024, 1024, 64};
  Extent max_grid{2147483647, 65535, 65535};
  int max_anisotropy = 16;
  /// The bias is a small fixed-point field: Direct3D promises no more than -16 to 15.99.
  double max_lod_bias = 15;

  /// What the offset of a texture with texels of this size must be a multiple of, in bytes.
  [[nodiscard]] std::int64_t base_alignment_for(int texel_bytes) const {
    return alignment_for(base_alignment_bytes, base_alignment_texels, texel_bytes);
  }
  /// What the row pitch of a texture with texels of this size must be a multiple of, in bytes.
  [[nodiscard]] std::int64_t pitch_alignment_for(int texel_bytes) const {
    return alignment_for(pitch_alignment_bytes, pitch_alignment_texels, texel_bytes);
  }

 private:
  static std::int64_t alignment_for(std::int64_t bytes, std::int64_t texels, int texel_bytes) {
    return texels == 1 ? bytes : std::lcm(bytes, texels * texel_bytes);
  }
};

struct DeviceInfo {
  std::string id;  ///< The id is what --device takes, such as "cuda:0".
  std::string name;
  std::string backend;  ///< The name of its back end, which also starts its id.
  DeviceKind kind = DeviceKind::gpu;
  bool integrated = false;
  bool watchdog = false;  ///< A display limits how long a kernel may run.
  /// The UUID names one physical device alike in every process. It may be empty.
  std::string uuid;
  std::string architecture;  ///< This is a name such as "sm_90", or empty.
  std::string driver;
  std::string compiler;
  int compute_units = 0;
  double clock_mhz = 0;
  std::int64_t l1_bytes = 0;  ///< This is 0 where the size is not known.
  /// The size of the last level of cache. Only CUDA tells a GPU's; the others give a bound.
  std::int64_t l2_bytes = 0;
  /// How many fraction bits the hardware filter's weights have. Full float precision counts as 23.
  int weight_bits = 8;
  /// How many bits the hardware filter's results have, for the formats where that is under 16. The
  /// key is the name of one channel's type, such as "unorm8".
  std::map<std::string, int> filter_result_bits;
  /// How many fraction bits the hardware keeps of a level of detail.
  int level_bits = 8;
  /// Whether the hardware may take a gradient's length as roughly as Vulkan's specification allows.
  bool rough_gradients = false;
  /// How far the hardware's sRGB decoding is off, where a probe has measured that.
  double srgb_error = 0;
  Limits limits;
  std::map<Feature, std::string> lacks;  ///< Each missing feature maps to the reason for that.
  /// Each format of 1, 2 or 4 channels that textures can't hold, or misread, maps to the reason. A
  /// key such as "f32:filtered" or "srgb8x4:linear" is for one use or storage of the format alone.
  std::map<std::string, std::string> lacks_formats;

  /// How many bits the hardware filter's results have, for this type of channel.
  [[nodiscard]] int result_bits_of(Scalar filtered) const {
    const auto coarse = filter_result_bits.find(std::string(name_of(filtered)));
    return coarse == filter_result_bits.end() ? 16 : coarse->second;
  }

  /// Why textures can't hold the format at all, or for the given use. It is nothing if they can.
  [[nodiscard]] std::optional<std::string> format_lack(Format format,
                                                       std::string_view use = "") const {
    const ScalarTraits& type = traits(format.scalar);
    const auto encoded =
        lacks.find(type.is_compressed() ? Feature::block_compression : Feature::packed_floats);
    if (type.is_encoded() && encoded != lacks.end()) return encoded->second;
    const std::string spelt = to_string(format);
    for (const std::string& key : {spelt, spelt + ":" + std::string(use)}) {
      if (const auto lack = lacks_formats.find(key); lack != lacks_formats.end())
        return lack->second;
    }
    return std::nullopt;
  }
};

}  // namespace textune
