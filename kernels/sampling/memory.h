// Reads texels from a buffer: global or constant memory, or what a linear texture covers. A texel
// is one or more pieces, such as planes, and a piece is one or more Units, each of one load.
// In a compressed format a piece is a block, and x and y count blocks.

FUNCTION Index index_of(Level level, int x, int y, int slice) {
  Index at = along(x, IN_STRIDE_X ? IN_STRIDE_X : (Index)level.stride[0], IN_GROUP_X, IN_INNER_X,
                   IN_MORTON);
#if DIMENSIONS > 1
  at += along(y, (Index)level.stride[1], IN_GROUP_Y, IN_INNER_Y, IN_MORTON);
#endif
#if DIMENSIONS == 3 || LAYERED || CUBE
  at += along((int)((u32)slice / IN_SLICES), (Index)level.stride[2], IN_GROUP_Z, IN_INNER_Z,
              IN_MORTON);
#endif
  return at + (Index)level.offset;
}

#if CONSTANT_SYMBOL
__constant__ Unit constant_memory[CONSTANT_UNITS];
#endif

#if READS_BUFFER
FUNCTION Unit load_unit(SOURCE(image), Level level, Index at) {
#if CONSTANT_SYMBOL
  return constant_memory[at];
#elif CONSTANT_POINTER
  return memory[at];
#else
#if SPLIT_LEVELS
  GLOBAL const Unit* unit = GLOBAL_ELEMENT(Unit, level.number == 0 ? memory : upper_levels, at);
#else
  GLOBAL const Unit* unit = GLOBAL_ELEMENT(Unit, memory, at);
#endif
#if READ_ONLY
  return READ_ONLY_LOAD(unit);
#else
  return UNIT_LOAD(unit);
#endif
#endif
}

FUNCTION Bits load_bits(SOURCE(image), Level level, int x, int y, int slice) {
  const Index at = index_of(level, x, y, slice);
  Bits bits = no_bits();
  UNROLL for (int k = 0; k < IN_PIECES * IN_PIECE_UNITS; ++k) {
    const Index step = k / IN_PIECE_UNITS * (Index)level.piece_stride + k % IN_PIECE_UNITS;
    bits = with_unit(bits, k, load_unit(PASS(image), level, at + step));
  }
  return bits;
}

#if !READS_BLOCKS
FUNCTION Value texel(SOURCE(image), Level level, int x, int y, int slice) {
  return decode(load_bits(PASS(image), level, x, y, slice), slice);
}
#endif
#endif
