// The kernel that is timed: it runs a pattern for each output and stores the results.

typedef struct {
  int width, height, slices;
  int unused;  // It aligns the parameters that follow, which can then be loaded in pairs.
} Box;

#if TILE
FUNCTION void fill_tile(SOURCE(image)) {
  const Level level = base_level(PASS(image));
  const int threads = block_width() * block_height() * block_depth();
  const int thread = (thread_z() * block_height() + thread_y()) * block_width() + thread_x();
  for (int i = thread; i < TILE_X * TILE_Y * TILE_Z; i += threads) {
    const int slice = tile.z + i / (TILE_X * TILE_Y);
    const Footprint f =
        footprint_of_texel(tile.x + i % TILE_X, tile.y + i / TILE_X % TILE_Y,
                           DIMENSIONS == 3 ? slice : clamp_int(slice, 0, level.size[2] - 1));
    tile_values[i] = addressed_texel(PASS(image), level, addresses_of(level, f, false), 0, 0, 0);
  }
  sync_threads();
}
#endif

// The position of this thread's k-th output. Along x a thread's outputs are a block's width apart,
// so that each store stays coalesced.
FUNCTION int output_x(int k) {
  return OUTPUTS_X == 1 ? global_x() : (block_x() * OUTPUTS_X + k) * block_width() + thread_x();
}
FUNCTION int output_y(int k) { return OUTPUTS_Y == 1 ? global_y() : global_y() * OUTPUTS_Y + k; }
FUNCTION int output_z(int k) {
  return ONE_SLICE ? 0 : OUTPUTS_Z == 1 ? global_z() : global_z() * OUTPUTS_Z + k;
}

#define OUTPUTS (OUTPUTS_X * OUTPUTS_Y * OUTPUTS_Z)

FUNCTION bool box_holds(Box box, int k) {
  const int x = output_x(k), y = output_y(k), z = output_z(k);
  return WHOLE_BLOCKS || (x < box.width && y < box.height && (ONE_SLICE || z < box.slices));
}

KERNEL void MAX_THREADS(BLOCK_THREADS)
    pattern_kernel(KERNEL_PARAMETERS, GLOBAL OutUnit* out, Box box, Pattern p,
                   GLOBAL const float* RESTRICT table) {
#if FIXED_SIZES
  const Box fixed_box = FIXED_BOX;
  const Pattern fixed_pattern = FIXED_PATTERN;
  box = fixed_box;
  p = fixed_pattern;
#endif
#if TILE
  SHARED Value tile_values[TILE_X * TILE_Y * TILE_Z];
  const int x0 = block_x() * block_width() * OUTPUTS_X, y0 = block_y() * block_height() * OUTPUTS_Y;
  const int z0 = block_z() * block_depth() * OUTPUTS_Z;
  const Tile tile = {tile_start(tile_map, 0, x0, y0, z0), tile_start(tile_map, 1, x0, y0, z0),
                     tile_start(tile_map, 2, x0, y0, z0)};
  fill_tile(PASS(image));
#endif
  if (!box_holds(box, 0)) return;
  // All fetches come before any store, which might alias them. An output past the edge is computed
  // at the edge, and is not stored.
  Value values[OUTPUTS];
  UNROLL for (int k = 0; k < OUTPUTS; ++k) {
    const bool inside = k == 0 || WHOLE_BLOCKS;
    const int x = inside || OUTPUTS_X == 1 ? output_x(k) : min(output_x(k), box.width - 1);
    const int y = inside || OUTPUTS_Y == 1 ? output_y(k) : min(output_y(k), box.height - 1);
    const int z = inside || OUTPUTS_Z == 1 ? output_z(k) : min(output_z(k), box.slices - 1);
    values[k] = pattern(PASS(image), p, table, x, y, z);
  }
  UNROLL for (int k = 0; k < OUTPUTS; ++k) {
    const Index at = ((Index)output_z(k) * box.height + output_y(k)) * box.width + output_x(k);
    if (box_holds(box, k)) store_bits(out + at * OUT_PIECE_UNITS, 0, encode(values[k]));
  }
}
