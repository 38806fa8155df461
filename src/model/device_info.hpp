#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <numeric>
#include <string>

#include "model/image.hpp"

namespace textune {

enum class DeviceKind { gpu, cpu };
constexpr auto names_of(DeviceKind) { return std::to_array<std::string_view>({"gpu", "cpu"}); }

/// What a runtime may lack, or get wrong.
enum class Feature {
  textures,        ///< Any at all.
  linear_texture,  ///< A 1D texture over a buffer.
  pitch2d,         ///< A 2D texture over a buffer.
  mipmaps,         ///< With explicit-level and gradient fetches, and anisotropy.
  cubemaps,
  gather,
  surfaces,
  border_colour,  ///< Other than 0.
  address_per_axis,
  normalized_layers,  ///< Layers stay whole numbers under normalised coordinates.
  f64,
  texture_offset,     ///< A texture over a buffer may start past the buffer's first byte.
  skip_zero_weights,  ///< The hardware filter ignores a NaN whose weight is 0.
};
constexpr auto names_of(Feature) {
  return std::to_array<std::string_view>({"textures", "linear_texture", "pitch2d", "mipmaps",
                                          "cubemaps", "gather", "surfaces", "border_colour",
                                          "address_per_axis", "normalized_layers", "f64",
                                          "texture_offset", "skip_zero_weights"});
}

struct Limits {
  /// The largest box (width, height, slices) of each kind of resource. The keys are "linear",
  /// "pitch2d", "gather" and the image types' names, the last also with "mipmapped_" or
  /// "surface_" in front.
  std::map<std::string, Extent> max_box;
  std::int64_t max_pitch_bytes = 0;
  std::int64_t base_alignment_bytes = 512;
  std::int64_t pitch_alignment_bytes = 32;
  /// OpenCL also aligns a texture over a buffer to a number of its own texels.
  std::int64_t base_alignment_texels = 1;
  std::int64_t pitch_alignment_texels = 1;
  std::int64_t memory_bytes = 0;
  std::int64_t max_allocation_bytes = 0;
  std::int64_t shared_bytes = 0;
  std::int64_t constant_bytes = 0;
  int max_threads = 1024;
  std::array<int, 3> max_block{1024, 1024, 64};
  Extent max_grid{2147483647, 65535, 65535};

  /// What the offset of a texture with texels of this size must be a multiple of, in bytes.
  [[nodiscard]] std::int64_t base_alignment_for(int texel_bytes) const {
    return alignment_for(base_alignment_bytes, base_alignment_texels, texel_bytes);
  }
  /// The same for its row pitch.
  [[nodiscard]] std::int64_t pitch_alignment_for(int texel_bytes) const {
    return alignment_for(pitch_alignment_bytes, pitch_alignment_texels, texel_bytes);
  }

 private:
  static std::int64_t alignment_for(std::int64_t bytes, std::int64_t texels, int texel_bytes) {
    return texels == 1 ? bytes : std::lcm(bytes, texels * texel_bytes);
  }
};

struct DeviceInfo {
  std::string id;  ///< "cuda:0"
  std::string name;
  std::string backend;  ///< The name of its back end, which also starts its id.
  DeviceKind kind = DeviceKind::gpu;
  bool integrated = false;
  bool watchdog = false;     ///< A display limits how long a kernel may run.
  std::string uuid;          ///< The same for one physical device in every process; may be empty.
  std::string architecture;  ///< "sm_90", or empty
  std::string driver;
  std::string compiler;
  int compute_units = 0;
  double clock_mhz = 0;
  std::int64_t l1_bytes = 0;  ///< 0 where it is not known.
  std::int64_t l2_bytes = 0;  ///< The last level of cache; on an OpenCL GPU, an upper bound.
  int weight_bits = 8;        ///< Fraction bits of the linear filter's weights; 23 for full float.
  /// Formats whose filtered results are coarser than 16 bits, by the name of one channel, with the
  /// bits that the results have.
  std::map<std::string, int> filter_result_bits;
  Limits limits;
  std::map<Feature, std::string> lacks;  ///< With the reason.
  /// Formats of 1, 2 or 4 channels, by name, that textures can't hold or misread; with the reason.
  std::map<std::string, std::string> lacks_formats;
};

}  // namespace textune
