#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/image.hpp"

namespace textune {

using Bytes = std::vector<std::byte>;

/// An image's texels on the host. Each level is dense: slice, row, column, channel. The rows and
/// columns of a compressed format are those of its blocks.
struct HostImage {
  Image image;
  std::vector<Bytes> levels;  ///< This holds only level 0 until the rest are built or given.

  /// The value of a level's texel n, counted through its slices, rows and columns.
  [[nodiscard]] Texel texel(int level, std::int64_t n) const {
    const Format format = image.format;
    if (!traits(format.scalar).is_compressed())
      return decode(format, &levels[level][n * block_bytes(format)]);
    const Extent box = level_box(image, level);
    const Extent blocks = box_of_blocks(format, box);
    const std::int64_t x = n % box[0];
    const std::int64_t y = n / box[0] % box[1];
    const std::int64_t block = (n / box[0] / box[1] * blocks[1] + y / 4) * blocks[0] + x / 4;
    return decode(format, &levels[level][block * block_bytes(format)],
                  static_cast<int>(y % 4 * 4 + x % 4));
  }
};

/// An array of numbers from a file, in C order, such as a map, projection matrices or a trace.
struct Table {
  std::vector<std::int64_t> shape;
  std::vector<double> values;
};

struct ProblemData {
  std::vector<HostImage> inputs;
  std::map<std::string, Table> tables;  ///< The key is the name of the pattern's `file` parameter.
};

}  // namespace textune
