#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/format.hpp"

namespace textune {

enum class ImageType { d1, d1_buffer, d1_array, d2, d2_array, d3, cube, cube_array };
constexpr auto names_of(ImageType) {
  return std::to_array<std::string_view>(
      {"1d", "1d_buffer", "1d_array", "2d", "2d_array", "3d", "cube", "cube_array"});
}

/// Width, height and depth. Axes that are not used hold 1.
using Extent = std::array<std::int64_t, 3>;

struct Image {
  ImageType type = ImageType::d2;
  Extent extent{1, 1, 1};
  std::int64_t layers = 1;  ///< In a cube array, this counts cubes and not faces.
  int levels = 1;
  Format format;
  // These say how the user's data lies in memory, in bytes. Zero or empty means densely packed.
  std::int64_t row_pitch = 0;
  std::int64_t slice_pitch = 0;
  std::int64_t offset = 0;
  std::vector<std::int64_t> strides;  ///< Strides are as in NumPy, slowest axis first.
  std::string layout;  ///< This is the text of a FreeForm ND descriptor: see nd_array.hpp.
  bool operator==(const Image&) const = default;
};

/// How many axes are filtered and addressed: 1, 2 or 3. Layers don't count, and a cube has 2.
int dimensions(ImageType type);
bool has_layers(ImageType type);
bool is_cube(ImageType type);
/// Whether images of this type have a depth, layers or faces.
inline bool has_slices(ImageType type) {
  return type == ImageType::d3 || has_layers(type) || is_cube(type);
}

/// One level as a box of texels: width, height and slices. A slice is a step in depth, a layer,
/// or a cube's face (face + 6 * layer). Only depth shrinks with the level.
Extent level_box(const Image& image, int level = 0);
/// How many levels a full mip chain has, down to a single texel.
int full_levels(const Extent& extent);

constexpr std::int64_t volume(const Extent& box) { return box[0] * box[1] * box[2]; }
constexpr std::int64_t ceil_div(std::int64_t n, std::int64_t step) { return (n + step - 1) / step; }
constexpr std::int64_t round_up(std::int64_t n, std::int64_t step) {
  return ceil_div(n, step) * step;
}

}  // namespace textune
