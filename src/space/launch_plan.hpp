#pragma once

#include <array>
#include <cstdint>

#include "model/problem.hpp"
#include "model/variant.hpp"
#include "space/storage_plan.hpp"

// How a built-in pattern's outputs are dealt out to threads.
namespace textune {

/// How many outputs a thread writes along each axis. They all lie along the output's slowest axis
/// that is longer than 1.
std::array<int, 3> outputs_per_axis(const Problem& problem, const Variant& variant);
/// Whether the kernel may leave out the z axis, as one written for a flat picture would.
bool writes_one_slice(const Problem& problem, const Variant& variant);
/// How many outputs one block covers along each axis.
Extent block_span(const Problem& problem, const Variant& variant);
/// The size of the grid, in blocks.
Extent pattern_grid(const Problem& problem, const Variant& variant);

/// How many texels a filter reads along one axis.
constexpr int tap_count(Filter filter) {
  return filter == Filter::point ? 1 : filter == Filter::linear ? 2 : 4;
}

/// The texels that a block keeps in shared memory: those that its outputs can reach, or the whole
/// image if the pattern may read anywhere.
struct TilePlan {
  Extent box{1, 1, 1};
  /// This affine map takes a block's first output to the tile's first texel, before rounding down.
  std::array<std::array<float, 4>, 3> start{};
  std::int64_t size_bytes = 0;
};
TilePlan plan_tile(const Problem& problem, const Variant& variant, const StoragePlan& plan);

}  // namespace textune
