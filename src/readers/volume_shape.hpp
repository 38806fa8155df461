#pragma once

#include <algorithm>

#include "data/file_array.hpp"

namespace textune {

/// Gives the array its axes, from `sides` with the fastest first. Up to three are a volume's, so a
/// narrow one is never taken for channels. Any more are left for the spec to explain.
inline void set_volume_shape(FileArray& array, std::vector<std::int64_t> sides,
                             std::int64_t channels) {
  while (sides.size() > 1 && sides.back() == 1) sides.pop_back();
  if (sides.size() > 3) std::erase(sides, 1);
  array.is_picture = sides.size() == 2 || sides.size() == 3;
  if (array.is_picture) sides.resize(3, 1);
  array.shape.assign(sides.rbegin(), sides.rend());
  if (array.is_picture || channels > 1) array.shape.push_back(channels);
}

}  // namespace textune
