// Filters in the kernel's own arithmetic, whether `texel` reads a buffer, a texture or a surface.

// The texels that a fetch covers along x, y and the slices. Only a volume filters across slices.
typedef struct {
  Span axis[3];
} Footprint;

FUNCTION Footprint footprint_at(SOURCE(image), Level level, float x, float y, float z, int slice) {
  Footprint f;
  f.axis[0] = span_at(PASS(image), level, 0, x, FILTER_X, ADDRESS_X);
  f.axis[1] =
      DIMENSIONS > 1 ? span_at(PASS(image), level, 1, y, FILTER_Y, ADDRESS_Y) : single_span(0);
  f.axis[2] =
      DIMENSIONS > 2 ? span_at(PASS(image), level, 2, z, FILTER_Z, ADDRESS_Z) : single_span(slice);
  return f;
}

FUNCTION Footprint footprint_of_texel(int x, int y, int slice) {
  Footprint f;
  f.axis[0] = single_span(x);
  f.axis[1] = single_span(y);
  f.axis[2] = single_span(slice);
  return f;
}

typedef struct {
  Taps x, y, z;
} Addresses;

FUNCTION Addresses addresses_of(Level level, Footprint f, bool filtered) {
  Addresses a;
  a.x = taps_from(level, 0, f.axis[0].first, ADDRESS_X,
                  filtered && clamps_early(FILTER_X, ADDRESS_X));
  a.y = taps_from(level, 1, f.axis[1].first, ADDRESS_Y,
                  filtered && clamps_early(FILTER_Y, ADDRESS_Y));
  a.z = taps_from(level, 2, f.axis[2].first, ADDRESS_Z,
                  filtered && clamps_early(FILTER_Z, ADDRESS_Z));
  if (DIMENSIONS < 3) a.z.index[0] = f.axis[2].first;  // A layer is in range already.
  return a;
}

FUNCTION Value or_border(SOURCE(image), Value v, Addresses a, int i, int j, int k) {
#if ANY_BORDER
  const Value border = border_texel(PASS(image));
  const bool outside = a.x.outside[i] | a.y.outside[j] | a.z.outside[k];
  UNROLL for (int c = 0; c < CHANNELS; ++c) v.c[c] = outside ? border.c[c] : v.c[c];
#endif
  return v;
}

FUNCTION Value addressed_texel(SOURCE(image), Level level, Addresses a, int i, int j, int k) {
  const Value v = texel(PASS(image), level, a.x.index[i], a.y.index[j], a.z.index[k]);
  return or_border(PASS(image), v, a, i, j, k);
}

#if READS_BLOCKS
FUNCTION bool leaves_block(Taps taps, int i) {
  return i == 0 || taps.index[i] >> 2 != taps.index[max(i - 1, 0)] >> 2;
}
#endif

#if TILE
FUNCTION bool tile_holds(SOURCE(image), Footprint f, bool filtered) {
  return (u32)f.axis[0].first - tile.x <= (u32)(TILE_X - (filtered ? TAPS_X : 1)) &&
         (u32)f.axis[1].first - tile.y <= (u32)(TILE_Y - (filtered ? TAPS_Y : 1)) &&
         (u32)f.axis[2].first - tile.z <= (u32)(TILE_Z - (filtered ? TAPS_Z : 1));
}

FUNCTION Value tile_texel(SOURCE(image), Footprint f, int i, int j, int k) {
  const int row = (f.axis[2].first - tile.z + k) * TILE_Y + f.axis[1].first - tile.y + j;
  return tile_values[row * TILE_X + f.axis[0].first - tile.x + i];
}
#endif

FUNCTION Value blend(SOURCE(image), Level level, Footprint f, bool filtered, bool in_tile) {
  const Addresses a = addresses_of(level, f, filtered);
  Value sum = value_zero(), plane = sum, row = sum;
#if READS_BLOCKS && !TILE
  // A tap takes the block of the tap above it or before it, unless it lies in another.
  Block opened[TAPS_X];
#endif
  UNROLL for (int k = 0; k < TAPS_Z; ++k) {
    UNROLL for (int j = 0; j < TAPS_Y; ++j) {
      UNROLL for (int i = 0; i < TAPS_X; ++i) {
#if TILE
        const Value v = in_tile ? tile_texel(PASS(image), f, i, j, k)
                                : addressed_texel(PASS(image), level, a, i, j, k);
#elif READS_BLOCKS
        const int x = a.x.index[i], y = a.y.index[j];
        if (leaves_block(a.y, j)) {
          if (leaves_block(a.x, i)) {
            opened[i] = block_at(PASS(image), level, x, y, a.z.index[k]);
          } else {
            opened[i] = opened[max(i - 1, 0)];
          }
        }
        const Value v = or_border(PASS(image), texel_in(opened[i], x, y), a, i, j, k);
#else
        const Value v = addressed_texel(PASS(image), level, a, i, j, k);
#endif
        if (!filtered) return v;
        row = add_term(i, row, v, f.axis[0].weight[i]);
      }
      plane = add_term(j, plane, row, f.axis[1].weight[j]);
    }
    sum = add_term(k, sum, plane, f.axis[2].weight[k]);
  }
  return sum;
}

FUNCTION Value software_value(SOURCE(image), Level level, Footprint f, bool filtered) {
#if TILE
  const Value v = tile_holds(PASS(image), f, filtered)
                      ? blend(PASS(image), level, f, filtered, true)
                      : blend(PASS(image), level, f, filtered, false);
#else
  const Value v = blend(PASS(image), level, f, filtered, false);
#endif
  return rescale(PASS(image), v, (Real)1 / TEXEL_RANGE, 0);
}
