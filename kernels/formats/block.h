// What the decoders of BC1 to BC7 share. The kernels and the host both compile this folder.
//
// A decoder first opens a block, which does the work that its 16 texels have in common. It then
// gives texel i, which lies in column i % 4 and row i / 4.

// A block of 8 bytes leaves the last two words 0.
typedef struct {
  u32 word[4];
} BlockWords;

// BC6H gives values here. The others give codes, times the number of steps in their palette.
typedef struct {
  float c[4];
} BlockTexel;

// Takes up to 16 bits from anywhere in the block.
FUNCTION int field_at(BlockWords block, int at, int count) {
  const u64 low = (u64)block.word[1] << 32 | block.word[0];
  const u64 high = (u64)block.word[3] << 32 | block.word[2];
  const int shift = at & 63;
  const u64 bits = at < 64 ? low >> shift | high << 1 << (63 - shift) : high >> shift;
  return (int)((u32)bits & ((1u << count) - 1));
}

// BC6H and BC7 blend two endpoints by a weight in 64ths. An index has 2, 3 or 4 bits.
FUNCTION int blended_ends(int first, int second, int index, int index_bits) {
  const int weight = (index * (index_bits == 2 ? 5461 : index_bits == 3 ? 2341 : 1092) + 128) >> 8;
  return (first * (64 - weight) + second * weight + 32) >> 6;
}

// A partition divides a block into subsets, each with its own endpoints. One texel of each subset
// is its anchor, whose index lacks the top bit. Texel 0 is the first subset's anchor.
//
// Here the low half has a bit for each texel's subset, and the rest is the second anchor.
// clang-format off
TABLE u32 two_subsets[64] = {
    0xfcccc, 0xf8888, 0xfeeee, 0xfecc8, 0xfc880, 0xffeec, 0xffec8, 0xfec80,
    0xfc800, 0xfffec, 0xffe80, 0xfe800, 0xfffe8, 0xfff00, 0xffff0, 0xff000,
    0xff710, 0x2008e, 0x87100, 0x208ce, 0x2008c, 0x87310, 0x83100, 0xf8cce,
    0x2088c, 0x83110, 0x26666, 0x2366c, 0x817e8, 0x80ff0, 0x2718e, 0x2399c,
    0xfaaaa, 0xff0f0, 0x65a5a, 0x833cc, 0x23c3c, 0x855aa, 0xf9696, 0xfa55a,
    0x273ce, 0x813c8, 0x2324c, 0x23bdc, 0x26996, 0xfc33c, 0xf9966, 0x60660,
    0x60272, 0x204e4, 0x64e40, 0x82720, 0xfc936, 0xf936c, 0x239c6, 0x2639c,
    0xf9336, 0xf9cc6, 0xf817e, 0xfe718, 0xfccf0, 0x20fcc, 0x27744, 0xfee22};
// clang-format on

// Reads the index of texel i, from indices that start at `at`. An anchor that is absent is 16.
FUNCTION int index_at(BlockWords block, int at, int bits, int i, int anchor, int last_anchor) {
  const int skipped = (int)(i > 0) + (int)(i > anchor) + (int)(i > last_anchor);
  return field_at(block, at + i * bits - skipped,
                  bits - (int)(i == 0 || i == anchor || i == last_anchor));
}
