// Reads texels of a block-compressed format from a buffer.

#if IN_ENCODING == BC1
typedef Colours Block;
#define OPEN_BLOCK(words) open_bc1(words)
#define TEXEL_OF_BLOCK(block, i) bc1_texel(block, i)
#elif IN_ENCODING == BC2
typedef Bc2Block Block;
#define OPEN_BLOCK(words) open_bc2(words)
#define TEXEL_OF_BLOCK(block, i) bc2_texel(block, i)
#elif IN_ENCODING == BC3
typedef Bc3Block Block;
#define OPEN_BLOCK(words) open_bc3(words)
#define TEXEL_OF_BLOCK(block, i) bc3_texel(block, i)
#elif IN_ENCODING == BC6H
typedef Bc6hBlock Block;
#define OPEN_BLOCK(words) open_bc6h(words, SIGNED_BLOCKS != 0)
#define TEXEL_OF_BLOCK(block, i) bc6h_texel(block, i, SIGNED_BLOCKS != 0)
#elif IN_ENCODING == BC7
typedef Bc7Block Block;
#define OPEN_BLOCK(words) open_bc7(words)
#define TEXEL_OF_BLOCK(block, i) bc7_texel(block, i)
#else
typedef Bc5Block Block;
#define OPEN_BLOCK(words) open_bc5(words, SIGNED_BLOCKS != 0)
#define TEXEL_OF_BLOCK(block, i) bc5_texel(block, i, SIGNED_BLOCKS != 0)
#endif

// Loads and opens the block that holds texel (x, y).
FUNCTION Block block_at(SOURCE(image), Level level, int x, int y, int slice) {
  const Bits bits = load_bits(PASS(image), level, x >> 2, y >> 2, slice);
  BlockWords words;
  UNROLL for (int k = 0; k < 4; ++k) words.word[k] = k < IN_WORDS ? bits.word[k % IN_WORDS] : 0u;
  return OPEN_BLOCK(words);
}

FUNCTION Value texel_in(Block block, int x, int y) {
  const BlockTexel decoded = TEXEL_OF_BLOCK(block, (y & 3) * 4 + (x & 3));
  Value v;
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
#if IN_KIND == SRGB
    // A colour is rounded to a code before it is made linear, as in a texture unit.
    v.c[c] = c == 3 ? decoded.c[c] * (1.0f / (255 * PALETTE_STEPS))
                    : srgb_to_linear[((u32)decoded.c[c] + PALETTE_STEPS / 2) / PALETTE_STEPS];
#else
    v.c[c] = decoded.c[c];
#endif
  }
  return v;
}

FUNCTION Value texel(SOURCE(image), Level level, int x, int y, int slice) {
  return texel_in(block_at(PASS(image), level, x, y, slice), x, y);
}
