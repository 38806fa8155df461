// A tile holds the texels that a block of threads reads, in shared memory. A fetch that falls
// outside the tile reads global memory.

// The first texel that the tile holds.
typedef struct {
  int x, y, z;
} Tile;

// The affine map from a block's first output to its tile's first texel.
typedef struct {
  float matrix[3][4];
} TileMap;

FUNCTION int tile_start(TileMap map, int axis, int x, int y, int z) {
  const float at = map.matrix[axis][0] * (float)x + map.matrix[axis][1] * (float)y +
                   map.matrix[axis][2] * (float)z + map.matrix[axis][3];
  return floor_to_int(fminf(fmaxf(at, -1e9f), 1e9f));
}
