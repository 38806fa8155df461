#if SHAKEN
// How shake.h disturbs the fetches of one launch.
typedef struct {
  float relative;         // Values shrink by up to this share of their size.
  float absolute;         // Values also move by up to this much.
  float lowest, highest;  // That move keeps within the data's range, as a value may be an index.
  float coordinates;  // Coordinates move by up to this share of their own size plus the image's.
  int spares_zeros;
  int moves_points;  // Only the coordinates of point fetches move, which otherwise never do.
  u32 seed;          // With a seed of 0, every value moves by the whole of `absolute`.
} Shake;
#endif

// The offset, in Units, of position k along one axis. A layout in blocks has `group` positions in
// each block, and its blocks are `stride` apart. Within a block the positions are `inner` apart, or
// in Morton order over `morton` axes.
FUNCTION Index along(int k, Index stride, int group, Index inner, int morton) {
  if (group == 0) return k * stride;
  u32 within = (u32)k % (u32)max(group, 1);
  if (morton == 2) {
    within = (within | within << 4) & 0x0f0f;
    within = (within | within << 2) & 0x3333;
    within = (within | within << 1) & 0x5555;
  } else if (morton == 3) {
    within = (within | within << 4) & 0x0c3;
    within = (within | within << 2) & 0x249;
  }
  return (Index)within * inner + (Index)((u32)k / (u32)max(group, 1)) * stride;
}
