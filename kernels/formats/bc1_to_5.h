// BC1 to BC5 are made of two parts: four colours between two endpoints, and a ramp of eight values
// for one channel. Their fractions are kept exact, by counting in steps that all of them are whole
// numbers of: 6 for colours, 35 for a ramp, and 210 for both.

typedef struct {
  float first[3], sixth[3];
  u32 indices;
  u32 sixths;  // Each index has four bits here, which count sixths. 8 means transparent black.
} Colours;

// Widens a channel of a 5:6:5 colour to 8 bits, by repeating its top bits.
FUNCTION int widened_end(u32 colour, int c) {
  const u32 code = c == 0 ? colour >> 11 : c == 1 ? colour >> 5 & 63u : colour & 31u;
  return (int)(c == 1 ? code * 65u >> 4 : code * 33u >> 2);
}

FUNCTION Colours open_colours(u32 ends, u32 indices, bool may_be_transparent, int steps) {
  const u32 first = ends & 0xffffu, second = ends >> 16;
  Colours colours;
  UNROLL for (int c = 0; c < 3; ++c) {
    const int start = widened_end(first, c);
    colours.first[c] = (float)(start * steps);
    colours.sixth[c] = (float)((widened_end(second, c) - start) * (steps / 6));
  }
  colours.indices = indices;
  colours.sixths = may_be_transparent && first <= second ? 0x8360u : 0x4260u;
  return colours;
}

FUNCTION BlockTexel colour_at(Colours colours, int i, bool may_be_transparent) {
  const int sixths = (int)(colours.sixths >> (colours.indices >> 2 * i & 3u) * 4 & 15u);
  const float shown = may_be_transparent ? (float)(1 - (sixths >> 3)) : 1.0f;
  BlockTexel texel;
  UNROLL for (int c = 0; c < 3; ++c) {
    texel.c[c] = (colours.first[c] + (float)sixths * colours.sixth[c]) * shown;
  }
  texel.c[3] = shown * (255 * 6);
  return texel;
}

typedef struct {
  int first, span;
  bool has_limits;  // It has six values between its endpoints, and then the lowest and the highest.
  u32 upper_rows, lower_rows;
} Ramp;

FUNCTION Ramp open_ramp(u32 low, u32 high, bool is_signed) {
  const int first = is_signed ? (int)(low << 24) >> 24 : (int)(low & 255u);
  const int second = is_signed ? (int)(low << 16) >> 24 : (int)(low >> 8 & 255u);
  Ramp ramp;
  ramp.first = max(first, -127);
  ramp.span = max(second, -127) - ramp.first;
  ramp.has_limits = first <= second;
  ramp.upper_rows = low >> 16 | high << 16;
  ramp.lower_rows = high >> 8;
  return ramp;
}

FUNCTION float ramp_at(Ramp ramp, int i, bool is_signed) {
  const int index = (int)((i < 8 ? ramp.upper_rows : ramp.lower_rows) >> 3 * (i & 7) & 7u);
  const int steps = index < 2 ? 35 * index : (index - 1) * (ramp.has_limits ? 7 : 5);
  const int limit = index == 7 ? (is_signed ? 127 : 255) : is_signed ? -127 : 0;
  return (float)(ramp.has_limits && index >= 6 ? 35 * limit : 35 * ramp.first + steps * ramp.span);
}

FUNCTION Colours open_bc1(BlockWords block) {
  return open_colours(block.word[0], block.word[1], true, 6);
}

FUNCTION BlockTexel bc1_texel(Colours colours, int i) { return colour_at(colours, i, true); }

typedef struct {
  Colours colours;
  u32 upper_rows, lower_rows;  // Each texel has four bits of alpha.
} Bc2Block;

FUNCTION Bc2Block open_bc2(BlockWords block) {
  Bc2Block opened;
  opened.colours = open_colours(block.word[2], block.word[3], false, 6);
  opened.upper_rows = block.word[0];
  opened.lower_rows = block.word[1];
  return opened;
}

FUNCTION BlockTexel bc2_texel(Bc2Block block, int i) {
  BlockTexel texel = colour_at(block.colours, i, false);
  const int alpha = (int)((i < 8 ? block.upper_rows : block.lower_rows) >> 4 * (i & 7) & 15u);
  texel.c[3] = (float)(alpha * 17 * 6);
  return texel;
}

typedef struct {
  Colours colours;
  Ramp alpha;
} Bc3Block;

FUNCTION Bc3Block open_bc3(BlockWords block) {
  Bc3Block opened;
  opened.colours = open_colours(block.word[2], block.word[3], false, 210);
  opened.alpha = open_ramp(block.word[0], block.word[1], false);
  return opened;
}

FUNCTION BlockTexel bc3_texel(Bc3Block block, int i) {
  BlockTexel texel = colour_at(block.colours, i, false);
  texel.c[3] = 6 * ramp_at(block.alpha, i, false);
  return texel;
}

// BC4 is the first half of BC5.
typedef struct {
  Ramp red, green;
} Bc5Block;

FUNCTION Bc5Block open_bc5(BlockWords block, bool is_signed) {
  Bc5Block opened;
  opened.red = open_ramp(block.word[0], block.word[1], is_signed);
  opened.green = open_ramp(block.word[2], block.word[3], is_signed);
  return opened;
}

FUNCTION BlockTexel bc5_texel(Bc5Block block, int i, bool is_signed) {
  BlockTexel texel;
  texel.c[0] = ramp_at(block.red, i, is_signed);
  texel.c[1] = ramp_at(block.green, i, is_signed);
  texel.c[2] = texel.c[3] = 0;
  return texel;
}
