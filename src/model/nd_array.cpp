#include "model/nd_array.hpp"

#include <fmt/format.h>

#include <set>

#include "model/checked_size.hpp"

namespace textune {
namespace {

constexpr std::size_t max_nd_dimensions = 16;

void check_nd_dimension(const NdDimension& dimension, const NdDimension* slower) {
  const auto refuse = [&](const std::string& why) {
    throw InputError(fmt::format("image.layout: dimension \"{}\": {}", dimension.name, why));
  };
  for (const auto label : {dimension.start_index, dimension.end_index}) {
    checked_size("image.layout", label, 1);
  }
  if (dimension.granularity < 1) {
    refuse(fmt::format("by {} is not a step; use 1 or more", dimension.granularity));
  }
  if (dimension.separation < 0) {
    refuse(fmt::format("sb {} is negative; use 0 or more bytes", dimension.separation));
  }
  if (dimension.grouping < 0) {
    refuse(fmt::format("gb {} is negative; use 0 or more positions", dimension.grouping));
  }
  if (dimension.grouping == 0) return;
  if (dimension.size() % dimension.grouping != 0) {
    refuse(fmt::format("gb {} does not divide its {} positions; use a divisor", dimension.grouping,
                       dimension.size()));
  }
  if (slower != nullptr && slower->grouping == 0) {
    refuse(fmt::format("gb needs gb on every slower dimension; add gb {} to \"{}\"", slower->size(),
                       slower->name));
  }
}

}  // namespace

void check_nd_array(const NdArray& array) {
  if (array.dimensions.empty() || array.dimensions.size() > max_nd_dimensions) {
    throw InputError(fmt::format("image.layout: has {} dimensions; give 1 to {}",
                                 array.dimensions.size(), max_nd_dimensions));
  }
  std::set<std::string_view> names;
  const NdDimension* slower = nullptr;
  for (const NdDimension& dimension : array.dimensions) {
    if (!names.insert(dimension.name).second) {
      throw InputError(
          fmt::format("image.layout: two dimensions are named \"{}\"; rename one", dimension.name));
    }
    check_nd_dimension(dimension, slower);
    slower = &dimension;
  }
}

NdSizes nd_sizes(const NdArray& array) {
  constexpr std::string_view key = "image.layout";
  const std::size_t rank = array.dimensions.size();
  NdSizes sizes{.stride_bytes = std::vector<std::int64_t>(rank),
                .group_stride_bytes = std::vector<std::int64_t>(rank),
                .group_bytes = array.element_bytes};
  for (std::size_t i = rank; i-- > 0;) {
    const NdDimension& dimension = array.dimensions[i];
    sizes.stride_bytes[i] = checked_size(key, sizes.group_bytes, 1, dimension.separation);
    sizes.group_bytes = checked_size(key, sizes.stride_bytes[i], dimension.size_in_group());
    sizes.total_elements = checked_size(key, sizes.total_elements, dimension.size());
  }
  for (std::size_t i = rank; i-- > 0;) {
    sizes.group_stride_bytes[i] = checked_size(key, sizes.groups, sizes.group_bytes);
    sizes.groups *= array.dimensions[i].size() / array.dimensions[i].size_in_group();
  }
  sizes.total_bytes = checked_size(key, sizes.groups, sizes.group_bytes);
  sizes.contig_bytes = sizes.total_elements * array.element_bytes;
  return sizes;
}

std::optional<NdAddress> nd_address(const NdArray& array, std::span<const std::int64_t> labels) {
  if (labels.size() != array.dimensions.size()) return std::nullopt;
  const NdSizes sizes = nd_sizes(array);
  NdAddress address;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const NdDimension& dimension = array.dimensions[i];
    const std::int64_t distance = (labels[i] - dimension.start_index) * dimension.index_dir();
    const std::int64_t position = distance / dimension.granularity;
    if (distance < 0 || distance % dimension.granularity != 0 || position >= dimension.size()) {
      return std::nullopt;
    }
    const std::int64_t in_group = dimension.size_in_group();
    address.offset_bytes += position % in_group * sizes.stride_bytes[i];
    address.group = address.group * (dimension.size() / in_group) + position / in_group;
  }
  return address;
}

}  // namespace textune
