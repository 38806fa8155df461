// Where a set-up kernel's thread writes. The grid is one row of blocks, which suits any extent.

typedef struct {
  int x, y, slice;
} Cell;

FUNCTION Cell cell_of_thread(Level to) {
  const int columns = (to.size[0] + block_width() - 1) / block_width();
  const int rows = (to.size[1] + block_height() - 1) / block_height();
  const Cell cell = {block_x() % columns * block_width() + thread_x(),
                     block_x() / columns % rows * block_height() + thread_y(),
                     block_x() / columns / rows};
  return cell;
}

FUNCTION void store_cell(GLOBAL OutUnit* out, Level to, Cell cell, OutBits bits) {
  const Index at = (Index)to.offset +
                   along(cell.x, (Index)to.stride[0], OUT_GROUP_X, OUT_INNER_X, OUT_MORTON) +
                   along(cell.y, (Index)to.stride[1], OUT_GROUP_Y, OUT_INNER_Y, OUT_MORTON) +
                   along(cell.slice, (Index)to.stride[2], OUT_GROUP_Z, OUT_INNER_Z, OUT_MORTON);
  store_bits(out + at, (Index)to.piece_stride, bits);
}
