#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/format.hpp"

namespace textune {

/// One dimension of an array in FreeForm ND, a notation for how arrays lie in memory. Each stored
/// position has an index, called its label, and labels run up or down in order of address.
struct NdDimension {
  std::string name;
  std::int64_t start_index = 0;  ///< This is the label of the first stored position.
  std::int64_t end_index = 0;    ///< Labels run up or down to this bound, inclusive.
  std::int64_t granularity = 1;  ///< "by": the step between labels. It leaves no gaps in memory.
  std::int64_t separation = 0;   ///< "sb": unused bytes after every position, the last included.
  std::int64_t grouping = 0;     ///< "gb": positions in each group; 0 if it is not split.
  bool operator==(const NdDimension&) const = default;

  [[nodiscard]] int index_dir() const { return end_index < start_index ? -1 : 1; }
  [[nodiscard]] std::int64_t size() const {
    return (end_index - start_index) * index_dir() / granularity + 1;
  }
  [[nodiscard]] std::int64_t size_in_group() const { return grouping == 0 ? size() : grouping; }
};

/// FreeForm's array descriptor. The first dimension varies slowest.
struct NdArray {
  std::vector<NdDimension> dimensions;
  std::int64_t element_bytes = 0;  ///< 0 where the text leaves it to the image's format.
  bool operator==(const NdArray&) const = default;
};

/// What FreeForm derives from a descriptor.
struct NdSizes {
  /// Each dimension's stride within a group, which FreeForm calls `coeffecient`.
  std::vector<std::int64_t> stride_bytes;
  /// Each dimension's stride from one group to the next, when the groups lie end to end.
  std::vector<std::int64_t> group_stride_bytes;
  std::int64_t total_elements = 1;
  std::int64_t groups = 1;
  std::int64_t group_bytes = 0;
  std::int64_t contig_bytes = 0;  ///< This counts the elements alone, without padding.
  std::int64_t total_bytes = 0;
};

struct NdAddress {
  std::int64_t group = 0;
  std::int64_t offset_bytes = 0;  ///< The offset counts from the start of the group.
  bool operator==(const NdAddress&) const = default;
};

/// Reads `["y" 0 to 479 by 1 sb 16 gb 8]["x" 0 to 639] 4`, or `ARRAY[...] OF float32`. Throws
/// InputError, even for slips that FreeForm ignores: unknown words, fractions and repeated names.
NdArray parse_nd_array(std::string_view text);
/// The element type that a descriptor's text names after `OF`. An NdArray keeps only its size.
std::optional<Scalar> nd_element_type(std::string_view text);
/// The shortest text that parses back to the same descriptor.
std::string to_string(const NdArray& array);

/// Throws InputError for a descriptor that breaks FreeForm's rules.
void check_nd_array(const NdArray& array);
/// Throws InputError where a size overflows.
NdSizes nd_sizes(const NdArray& array);
/// Finds the element with these labels, one for each dimension, if there is such an element.
std::optional<NdAddress> nd_address(const NdArray& array, std::span<const std::int64_t> labels);

}  // namespace textune
