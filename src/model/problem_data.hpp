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
  std::vector<Bytes> levels;  ///< Level 0 alone until the rest are built or given.
};

/// An array of numbers from a file: a map, projection matrices, a trace. C order.
struct Table {
  std::vector<std::int64_t> shape;
  std::vector<double> values;
};

struct ProblemData {
  std::vector<HostImage> inputs;
  std::map<std::string, Table> tables;  ///< By the name of the pattern's `file` parameter.
};

}  // namespace textune
