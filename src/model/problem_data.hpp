#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/image.hpp"

namespace textune {

using Bytes = std::vector<std::byte>;

/// An image's texels on the host. Each level is dense: slice, row, column, channel.
struct HostImage {
  Image image;
  std::vector<Bytes> levels;  ///< This holds only level 0 until the rest are built or given.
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
