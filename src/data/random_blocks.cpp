#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "data/texels.hpp"

namespace textune {
namespace {

using BlockHalves = std::array<std::uint64_t, 2>;

/// The bits of a BC6H block's second half that are indices. A mode that ends in 11 has one subset.
std::uint64_t bc6h_index_mask(const BlockHalves& block) {
  return ~std::uint64_t{0} << (block[0] % 4 == 3 ? 1 : 18);
}

bool stays_small(Format format, BlockHalves block) {
  for (const bool at_second_ends : {false, true}) {
    block[1] =
        at_second_ends ? block[1] | bc6h_index_mask(block) : block[1] & ~bc6h_index_mask(block);
    for (int i = 0; i < 16; ++i) {
      const Texel texel = decode(format, reinterpret_cast<const std::byte*>(&block), i);
      if (std::max({std::abs(texel[0]), std::abs(texel[1]), std::abs(texel[2])}) > 2) return false;
    }
  }
  return true;
}

/// Random endpoints would span all that a half holds, where the largest hide every error in the
/// rest. These keep within 2, and have each mode equally often.
std::vector<BlockHalves> small_bc6h_blocks(Format format) {
  constexpr std::array<std::uint64_t, 14> modes{0, 1, 2, 6, 10, 14, 18, 22, 26, 30, 3, 7, 11, 15};
  std::mt19937_64
      random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run must get the same blocks
  std::vector<BlockHalves> blocks;
  while (blocks.size() < 32 * modes.size()) {
    const std::uint64_t mode = modes[blocks.size() % modes.size()];
    const BlockHalves block{random() << (mode < 2 ? 2 : 5) | mode, random()};
    if (stays_small(format, block)) blocks.push_back(block);
  }
  return blocks;
}

void make_valid(Format format, BlockHalves& block) {
  if (traits(format.scalar).encoding == Encoding::bc7) {
    const std::uint64_t mode = (block[0] ^ block[1]) % 8;
    block[0] = (block[0] >> (mode + 1) << 1 | 1) << mode;
    return;
  }
  static const std::vector<BlockHalves> positive = small_bc6h_blocks(format_of(Scalar::bc6h, 3));
  static const std::vector<BlockHalves> either =
      small_bc6h_blocks(format_of(Scalar::bc6h_signed, 3));
  const BlockHalves& ends =
      (has_sign(format.scalar) ? either : positive)[block[0] % positive.size()];
  block = {ends[0], (ends[1] & ~bc6h_index_mask(ends)) | (block[1] & bc6h_index_mask(ends))};
}

}  // namespace

void make_blocks_valid(Format format, Bytes& blocks) {
  // Any bits are a block of BC1 to BC5, except that a signed endpoint should not be -128.
  if (traits(format.scalar).palette_steps > 1) {
    for (std::size_t at = 0; has_sign(format.scalar) && at < blocks.size(); at += 8)
      std::replace(&blocks[at], &blocks[at + 2], std::byte{0x80}, std::byte{0x81});
    return;
  }
  for (std::size_t at = 0; at < blocks.size(); at += sizeof(BlockHalves)) {
    BlockHalves block;
    std::memcpy(&block, &blocks[at], sizeof block);
    make_valid(format, block);
    std::memcpy(&blocks[at], &block, sizeof block);
  }
}

}  // namespace textune
