#include "space/problem_defaults.hpp"

#include <algorithm>
#include <cmath>

namespace textune {
namespace {

bool sized_for_gpu(const DeviceInfo* device) {
  return device != nullptr && device->kind == DeviceKind::gpu;
}

/// How many times longer a default side is than on a CPU, whose 512 texels become 2048 or 4096.
std::int64_t side_factor(const DeviceInfo* device) {
  if (!sized_for_gpu(device)) return 1;
  const bool large = device->compute_units >= 48 && device->limits.memory_bytes >= (7LL << 30);
  return large ? 8 : 4;
}

bool reads_a_table(const PatternKind* pattern) {
  return pattern != nullptr && pattern->default_box && (*pattern->default_box)[1] == 1;
}

/// Equal sides, each a power of two, that hold about `texels`.
Extent extent_holding(double texels, ImageType type) {
  // Every device takes these, with mip levels too.
  const double longest = type == ImageType::d1_buffer ? 1 << 24 : 1 << 14;
  const int axes = dimensions(type);
  const double side = std::clamp(std::exp2(std::round(std::log2(texels) / axes)), 16.0, longest);
  Extent extent{1, 1, 1};
  std::fill_n(extent.begin(), axes, static_cast<std::int64_t>(side));
  return extent;
}

}  // namespace

Extent default_extent(const Image& image, const PatternKind* pattern, const DeviceInfo* device) {
  if (reads_a_table(pattern)) {
    return extent_holding(static_cast<double>((*pattern->default_box)[0]), image.type);
  }
  if (pattern != nullptr && pattern->default_box) {
    // The output grows with up to the cube of these sides, and a display's watchdog is short.
    const std::int64_t factor = side_factor(device) == 1 ? 1 : side_factor(device) / 2;
    const Extent& box = *pattern->default_box;
    return {box[0] * factor, box[1] * factor, image.type == ImageType::d3 ? box[2] : 1};
  }
  const auto side = static_cast<double>(512 * side_factor(device));
  const double share = pattern != nullptr ? std::min(1.0, 4.0 / pattern->typical_fetches) : 1.0;
  const double slices = static_cast<double>(image.layers) * (is_cube(image.type) ? 6 : 1);
  return extent_holding(side * side * share / slices, image.type);
}

std::int64_t default_layers(ImageType type, const PatternKind* pattern) {
  if (!has_layers(type)) return 1;
  const bool own = pattern != nullptr && pattern->default_box && !reads_a_table(pattern);
  return own ? (*pattern->default_box)[2] : 4;
}

Extent default_output_box(const Problem& problem, const TableShapes& tables,
                          const DeviceInfo* device) {
  Extent box = default_output_box(problem, tables);
  if (sized_for_gpu(device) && !problem.kernel &&
      reads_a_table(find_pattern(problem.pattern.name))) {
    box[0] *= side_factor(device) * side_factor(device);
  }
  return box;
}

Format default_output_format(Format input) {
  return {input.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32, input.channels};
}

}  // namespace textune
