#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/image.hpp"
#include "model/source_layout.hpp"
#include "model/variant.hpp"
#include "space/host_code.hpp"

namespace textune {

/// How a texel is stored: as `pieces` runs of adjacent channels, such as planes.
struct StoredTexel {
  Format piece;
  int pieces = 1;
  int slices = 1;  ///< 4 where the channels hold neighbouring layers.
  bool operator==(const StoredTexel&) const = default;
};

/// The order of a copy's texels: blocks of `block` texels, and blocks along the axes in `order`.
struct Arrangement {
  std::array<int, 3> block{1, 1, 1};
  std::array<int, 3> order{0, 1, 2};  ///< From the fastest axis to the slowest.
  int morton = 0;                     ///< The axes that Morton order interleaves within a block.
  int row_multiple = 1;               ///< Rows are padded to a multiple of this many texels.
};
Arrangement arrangement_of(Layout layout, ImageType type, int piece_bytes);

/// Texels in one buffer.
struct MemoryPlan {
  StoredTexel texel;
  Arrangement arrangement;
  std::vector<SourceLayout> levels;  ///< Their `channel_stride_bytes` lies between pieces.
  int unit_bytes = 1;                ///< The widest load that every piece is aligned for.
  std::int64_t size_bytes = 0;
};

/// Level 0 as the user has it.
MemoryPlan source_plan(const Image& image);
/// The same memory read as other pieces, where it can be.
std::optional<MemoryPlan> regrouped(const MemoryPlan& source, const StoredTexel& texel);
/// A copy of the image. The levels before `first_level` take no room.
MemoryPlan copy_plan(const Image& image, const StoredTexel& texel, const Arrangement& arrangement,
                     int first_level = 0);
/// The levels after the first, dense and in the image's format.
MemoryPlan chain_plan(const Image& image);

/// The plan's arrangement, as the set-up code takes it.
host::textune_layout layout_table(const MemoryPlan& plan);

/// Whether texels are adjacent along x, and no axis is grouped or runs backwards.
bool has_plain_rows(const MemoryPlan& plan);
Extent stored_box(const Image& image, const StoredTexel& texel, int level = 0);

}  // namespace textune
