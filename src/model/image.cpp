#include "model/image.hpp"

#include <algorithm>
#include <bit>

namespace textune {

int dimensions(ImageType type) {
  using enum ImageType;
  if (type == d1 || type == d1_buffer || type == d1_array) return 1;
  return type == d3 ? 3 : 2;
}

bool has_layers(ImageType type) {
  using enum ImageType;
  return type == d1_array || type == d2_array || type == cube_array;
}

bool is_cube(ImageType type) { return type == ImageType::cube || type == ImageType::cube_array; }

Extent level_box(const Image& image, int level) {
  Extent box = image.extent;
  for (auto& side : box) side = std::max<std::int64_t>(side >> level, 1);
  if (image.type != ImageType::d3) box[2] = image.layers * (is_cube(image.type) ? 6 : 1);
  return box;
}

int full_levels(const Extent& extent) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::ranges::max(extent))));
}

}  // namespace textune
