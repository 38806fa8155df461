#pragma once

#include <cstdint>
#include <vector>

#include "model/user_kernel.hpp"

namespace textune {

/// Where a compiler departs from C's rules for laying out a struct.
struct LayoutRules {
  /// Every vector is aligned to its size, and one of three channels has the size of four. Otherwise
  /// only vectors of two and four are aligned so, to at most 16 bytes.
  bool pads_vectors = false;
  std::int64_t texture_bytes = 8;
};

/// The bytes of an argument that is passed by value, or of a struct in constant memory.
struct ArgumentLayout {
  struct Leaf {
    const KernelArgument* argument;
    std::int64_t offset_bytes;
    std::int64_t element_bytes;  ///< The step from one element of an array to the next.
  };
  std::vector<Leaf> leaves;
  std::int64_t size_bytes = 0;
  std::int64_t align_bytes = 1;
};

/// The argument must outlive the layout.
ArgumentLayout layout_of(const KernelArgument& argument, const LayoutRules& rules);

}  // namespace textune
