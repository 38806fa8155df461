// BC6H has 14 modes, of which the first ten have two subsets. Most of an endpoint's bits lie at the
// same place in every mode, so tables of the rest decode all modes without a branch.

#define FOUR_BYTES(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

// clang-format off
// For each mode, the bits of the first endpoint, and those of the others' red, green and blue.
TABLE u32 bc6h_precisions[14] = {
    FOUR_BYTES(10,  5,  5,  5), FOUR_BYTES( 7,  6,  6,  6), FOUR_BYTES(11,  5,  4,  4),
    FOUR_BYTES(11,  4,  5,  4), FOUR_BYTES(11,  4,  4,  5), FOUR_BYTES( 9,  5,  5,  5),
    FOUR_BYTES( 8,  6,  5,  5), FOUR_BYTES( 8,  5,  6,  5), FOUR_BYTES( 8,  5,  5,  6),
    FOUR_BYTES( 6,  6,  6,  6), FOUR_BYTES(10, 10, 10, 10), FOUR_BYTES(11,  9,  9,  9),
    FOUR_BYTES(12,  8,  8,  8), FOUR_BYTES(16,  4,  4,  4)};

// For each mode with two subsets, where the scattered bits of the second subset lie. They are bits 4
// and 5 of its two greens, bits 4 and 5 of its first blue, and all six of its second blue.
TABLE u32 bc6h_scattered[30] = {
    FOUR_BYTES( 2,  0, 40,  0), FOUR_BYTES( 3,  0, 50, 60), FOUR_BYTES(70, 76,  4,  0),
    FOUR_BYTES(24,  2,  3,  4), FOUR_BYTES(14, 22, 12, 13), FOUR_BYTES(23, 32, 34, 33),
    FOUR_BYTES( 0,  0,  0,  0), FOUR_BYTES( 0,  0, 50, 60), FOUR_BYTES(70, 76,  0,  0),
    FOUR_BYTES(75,  0, 40,  0), FOUR_BYTES( 0,  0, 69, 60), FOUR_BYTES(70, 76,  0,  0),
    FOUR_BYTES( 0,  0,  0,  0), FOUR_BYTES(40,  0, 50, 69), FOUR_BYTES(70, 76, 75,  0),
    FOUR_BYTES(24,  0, 40,  0), FOUR_BYTES(14,  0, 50, 60), FOUR_BYTES(70, 76, 34,  0),
    FOUR_BYTES(24,  0, 13,  0), FOUR_BYTES(14,  0, 50, 60), FOUR_BYTES(23, 33, 34,  0),
    FOUR_BYTES(24, 23, 40, 33), FOUR_BYTES(14,  0, 13, 60), FOUR_BYTES(70, 76, 34,  0),
    FOUR_BYTES(24,  0, 40,  0), FOUR_BYTES(14, 23, 50, 13), FOUR_BYTES(70, 76, 34, 33),
    FOUR_BYTES(24, 21, 11, 31), FOUR_BYTES(14, 22, 12, 13), FOUR_BYTES(23, 32, 34, 33)};
// clang-format on

typedef struct {
  BlockWords words;
  int ends[12];  // These are the red, green and blue of four endpoints, widened to 16 bits.
  u32 partition;
  bool has_two_subsets;
} Bc6hBlock;

FUNCTION int sign_extended(int code, int bits) {
  return (int)((u32)code << (32 - bits)) >> (32 - bits);
}

FUNCTION int widened_to_16_bits(int code, int bits, bool is_signed) {
  const int signed_code = is_signed ? sign_extended(code, bits) : code;
  const int size = max(signed_code, -signed_code), size_bits = bits - (int)is_signed;
  const int full = is_signed ? 0x7fff : 0xffff;
  const int wide = size >= (1 << size_bits) - 1 ? full : (2 * size + 1) << max(15 - bits, 0);
  return bits == 16 || size == 0 ? signed_code : signed_code < 0 ? -wide : wide;
}

// The bits of the second subset's green and blue that lie apart, in the table's order.
FUNCTION int scattered_bits(BlockWords block, int mode) {
  int bits = 0;
  UNROLL for (int k = 0; k < 12; ++k) {
    const u32 at = bc6h_scattered[3 * min(mode, 9) + k / 4] >> 8 * (k % 4) & 255u;
    bits |= field_at(block, (int)at, 1) << k;
  }
  return bits;
}

// A first endpoint of more than 10 bits has the rest after the second endpoint, highest first.
FUNCTION int first_end(BlockWords block, int c, int bits, int second_bits) {
  const int extra = max(bits - 10, 0), rest = field_at(block, 35 + 10 * c + second_bits, extra);
  int high = 0;
  UNROLL for (int k = 0; k < 6; ++k) high |= (rest >> k & 1) << (5 - k);
  return field_at(block, 5 + 10 * c, min(bits, 10)) | high >> (6 - extra) << 10;
}

FUNCTION Bc6hBlock open_bc6h(BlockWords block, bool is_signed) {
  const int start = field_at(block, 0, 5);
  const int number = (start & 2) == 0 ? start & 1 : ((start & 1) == 0 ? 2 : 10) + (start >> 2);
  const int mode = min(number, 13), bits = (int)(bc6h_precisions[mode] & 255u);
  const bool has_differences = mode != 9 && mode != 10;
  const int apart = scattered_bits(block, mode);
  Bc6hBlock opened;
  UNROLL for (int c = 0; c < 3; ++c) {
    const int other_bits = (int)(bc6h_precisions[mode] >> 8 * (c + 1) & 255u);
    int codes[4];
    codes[0] = first_end(block, c, bits, other_bits);
    codes[1] = field_at(block, 35 + 10 * c, 10);
    codes[2] = c == 0   ? field_at(block, 65, 6)
               : c == 1 ? field_at(block, 41, 4) | (apart & 3) << 4
                        : field_at(block, 61, 4) | (apart & 48);
    codes[3] = c == 0   ? field_at(block, 71, 6)
               : c == 1 ? field_at(block, 51, 4) | (apart & 12) << 2
                        : apart >> 6;
    UNROLL for (int k = 0; k < 4; ++k) {
      const int code =
          k > 0 && has_differences ? codes[0] + sign_extended(codes[k], other_bits) : codes[k];
      // A reserved mode is black.
      opened.ends[3 * k + c] =
          number > 13 ? 0 : widened_to_16_bits(code & ((1 << bits) - 1), bits, is_signed);
    }
  }
  opened.words = block;
  opened.has_two_subsets = mode < 10;
  opened.partition = mode < 10 ? two_subsets[field_at(block, 77, 5)] : 16u << 16;
  return opened;
}

FUNCTION BlockTexel bc6h_texel(Bc6hBlock block, int i, bool is_signed) {
  const int index_bits = block.has_two_subsets ? 3 : 4;
  const int index = index_at(block.words, block.has_two_subsets ? 82 : 65, index_bits, i,
                             (int)(block.partition >> 16), 16);
  const bool is_second = (block.partition >> i & 1u) != 0;
  BlockTexel texel;
  UNROLL for (int c = 0; c < 3; ++c) {
    const int blend =
        blended_ends(is_second ? block.ends[6 + c] : block.ends[c],
                     is_second ? block.ends[9 + c] : block.ends[3 + c], index, index_bits);
    // The factor 31/32 keeps the bits of a half below those of infinity.
    const int size = max(blend, -blend) * 31 >> (is_signed ? 5 : 6);
    texel.c[c] = half_to_float((u16)(blend < 0 ? size | 0x8000 : size));
  }
  texel.c[3] = 1;
  return texel;
}
