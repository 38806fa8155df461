// Builds a mip level: each texel is the mean of what it covers in the level before, by area.

typedef struct {
  int first, count;
  Real weight[3];
} Cover;

// Finds the texels that texel i covers along one axis, as the size goes from `from` to `to`. An
// even size halves exactly, and with an odd one each texel covers parts of three.
FUNCTION Cover cover_of(int i, int from, int to) {
  Cover cover = {2 * i, 2, {0.5f, 0.5f, 0}};
  if (from == to) {
    const Cover whole = {i, 1, {1, 0, 0}};
    cover = whole;
  } else if (from % 2 == 1) {
    const Cover odd = {2 * i, 3, {(Real)(to - i) / from, (Real)to / from, (Real)(i + 1) / from}};
    cover = odd;
  }
  return cover;
}

KERNEL void downsample_kernel(SOURCE(image), GLOBAL OutUnit* out, Level to) {
  const Level from = descriptor.base;
  const Cell cell = cell_in_block(to, block_x());
  if (cell.x >= to.size[0] || cell.y >= to.size[1]) return;
  const Cover x = cover_of(cell.x, from.size[0], to.size[0]);
  const Cover y = cover_of(cell.y, from.size[1], to.size[1]);
  const Cover z = cover_of(cell.slice, from.size[2], to.size[2]);
  Value sum = value_zero();
  UNROLL for (int n = 0; n < (DIMENSIONS == 3 ? 27 : DIMENSIONS == 2 ? 9 : 3); ++n) {
    const int i = n % 3, j = n / 3 % 3, k = n / 9;
    if (i >= x.count || j >= y.count || k >= z.count) continue;
    const Value v = texel(PASS(image), from, x.first + i, y.first + j, z.first + k);
    sum = value_mad(sum, v, x.weight[i] * y.weight[j] * z.weight[k]);
  }
  store_cell(out, to, cell, encode(value_scale(sum, (Real)1 / TEXEL_RANGE)));
}
