// BC7 has eight modes. A mode only sets the widths of a block's fields, so one path decodes them
// all, and threads with different modes stay together.

// Each hexadecimal digit of `digits` is for one mode, from mode 0 on the left.
FUNCTION int for_mode(u32 digits, int mode) { return (int)(digits >> (28 - 4 * mode) & 15u); }

// clang-format off
// Each texel has two bits, for its subset.
TABLE u32 three_subsets[64] = {
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};

// Each hexadecimal digit is an anchor, other than texel 0.
TABLE u32 three_subsets_anchors[64] = {
    0xf3, 0x83, 0xf8, 0xf3, 0xf8, 0xf3, 0xf3, 0xf8, 0xf8, 0xf8, 0xf6, 0xf6, 0xf6, 0xf5, 0xf3, 0x83,
    0xf3, 0x83, 0xf8, 0xf3, 0xf3, 0x83, 0xf6, 0xa8, 0x53, 0xf8, 0x86, 0xa6, 0xf8, 0xf5, 0xfa, 0xf8,
    0xf8, 0xf3, 0xf3, 0xa5, 0xa6, 0xa8, 0x98, 0xfa, 0xf6, 0xf3, 0xf8, 0xf5, 0xf3, 0xf6, 0xf6, 0xf8,
    0xf3, 0xf3, 0xf5, 0xf5, 0xf5, 0xf8, 0xf5, 0xfa, 0xf5, 0xfa, 0xf8, 0xfd, 0xf3, 0xfc, 0xf3, 0x83};
// clang-format on

typedef struct {
  BlockWords words;
  bool is_reserved;
  int subsets, colour_bits, alpha_bits;
  int low_bits;  // A subset has this many bits that extend its endpoints: none, one for both, or
                 // two.
  int index_bits, second_index_bits;
  int ends_at, low_bits_at;
  u32 partition;
  int anchor, last_anchor;
  int rotation;  // The channel, counted from 1, that changes places with alpha.
  bool swaps_indices;
} Bc7Block;

FUNCTION Bc7Block open_bc7(BlockWords block) {
  // The mode is the place of the lowest bit that is set, which a float's exponent gives.
  const u32 start = block.word[0] | 128u;
  const int mode = (int)(float_to_bits((float)(int)(start & (0u - start))) >> 23) - 127;
  const int partition_bits = for_mode(0x46660006u, mode), extra_bits = for_mode(0x00003200u, mode);
  const int partition = field_at(block, mode + 1, partition_bits);
  const int extra = field_at(block, mode + 1, extra_bits);
  Bc7Block opened;
  opened.words = block;
  opened.is_reserved = (block.word[0] & 255u) == 0;
  opened.subsets = for_mode(0x32321112u, mode);
  opened.colour_bits = for_mode(0x46575775u, mode);
  opened.alpha_bits = for_mode(0x00006875u, mode);
  opened.low_bits = for_mode(0x21020022u, mode);
  opened.index_bits = for_mode(0x33222242u, mode);
  opened.second_index_bits = for_mode(0x00003200u, mode);
  opened.ends_at = mode + 1 + partition_bits + extra_bits;
  opened.low_bits_at =
      opened.ends_at + 2 * opened.subsets * (3 * opened.colour_bits + opened.alpha_bits);
  opened.rotation = extra & 3;
  opened.swaps_indices = extra > 3;
  const u32 of_two = two_subsets[partition], anchors = three_subsets_anchors[partition];
  opened.partition = opened.subsets == 3 ? three_subsets[partition] : of_two;
  opened.anchor = (int)(opened.subsets == 3   ? anchors & 15u
                        : opened.subsets == 2 ? of_two >> 16
                                              : 16u);
  opened.last_anchor = (int)(opened.subsets == 3 ? anchors >> 4 : 16u);
  return opened;
}

// Widens an endpoint to 8 bits, by its low bit if it has one, and then by repeating its top bits.
FUNCTION int bc7_end(int code, int bits, bool has_low_bit, int low_bit) {
  const int high = (code << 8 | low_bit << 7) >> bits & 255;
  return high | high >> (bits + (int)has_low_bit);
}

FUNCTION BlockTexel bc7_texel(Bc7Block block, int i) {
  const int subset_bits = block.subsets - 1;
  const int subset = (int)(block.partition >> i * subset_bits) & ((1 << subset_bits) - 1);
  const int low =
      field_at(block.words, block.low_bits_at + subset * block.low_bits, block.low_bits);
  const int indices_at = block.low_bits_at + block.subsets * block.low_bits;
  const bool has_second = block.second_index_bits > 0;
  const int first =
      index_at(block.words, indices_at, block.index_bits, i, block.anchor, block.last_anchor);
  const int second_bits = has_second ? block.second_index_bits : block.index_bits;
  const int second =
      has_second ? index_at(block.words, indices_at + 31, second_bits, i, 16, 16) : first;
  int codes[4];
  UNROLL for (int c = 0; c < 4; ++c) {
    const int bits = c < 3 ? block.colour_bits : block.alpha_bits;
    const int at = block.ends_at + 2 * (c * block.subsets * block.colour_bits + subset * bits);
    const int ends = field_at(block.words, at, 2 * bits);
    const bool takes_second = (c == 3) != block.swaps_indices;
    const int blend = blended_ends(
        bc7_end(ends & ((1 << bits) - 1), bits, block.low_bits > 0, low & 1),
        bc7_end(ends >> bits, bits, block.low_bits > 0, block.low_bits == 2 ? low >> 1 : low),
        takes_second ? second : first, takes_second ? second_bits : block.index_bits);
    codes[c] = block.is_reserved ? 0 : bits == 0 ? 255 : blend;
  }
  BlockTexel texel;
  texel.c[3] = (float)codes[3];
  UNROLL for (int c = 0; c < 3; ++c) {
    texel.c[c] = (float)(block.rotation == c + 1 ? codes[3] : codes[c]);
    texel.c[3] = block.rotation == c + 1 ? (float)codes[c] : texel.c[3];
  }
  return texel;
}
