// Where a set-up kernel's thread writes. The grid is one row of blocks, which suits any extent.

typedef struct {
  int x, y, slice;
} Cell;

FUNCTION int columns_of(Level to) { return (to.size[0] + block_width() - 1) / block_width(); }
FUNCTION int rows_of(Level to) { return (to.size[1] + block_height() - 1) / block_height(); }

FUNCTION Cell cell_in_block(Level to, int block) {
  const int columns = columns_of(to), rows = rows_of(to);
  const Cell cell = {block % columns * block_width() + thread_x(),
                     block / columns % rows * block_height() + thread_y(), block / columns / rows};
  return cell;
}

FUNCTION void store_cell(GLOBAL OutUnit* out, Level to, Cell cell, OutBits bits) {
  const Index at = (Index)to.offset +
                   along(cell.x, (Index)to.stride[0], OUT_GROUP_X, OUT_INNER_X, OUT_MORTON) +
                   along(cell.y, (Index)to.stride[1], OUT_GROUP_Y, OUT_INNER_Y, OUT_MORTON) +
                   along(cell.slice, (Index)to.stride[2], OUT_GROUP_Z, OUT_INNER_Z, OUT_MORTON);
  store_bits(out + at, (Index)to.piece_stride, bits);
}
