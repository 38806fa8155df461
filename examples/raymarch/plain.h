// The ray march as one would write it by hand, with pointers and one ray a thread.
typedef struct {
  int low, high;
  float share;
} Pair;

FUNCTION Pair pair_at(float position, int size) {
  const float t = position * size - 0.5f;
  const int i = (int)floorf(t);
  const Pair pair = {min(max(i, 0), size - 1), min(max(i + 1, 0), size - 1), t - i};
  return pair;
}

FUNCTION float between(float a, float b, float share) { return a + (b - a) * share; }

FUNCTION float in_plane(GLOBAL const float* plane, int side, Pair i, Pair j) {
  return between(between(plane[j.low * side + i.low], plane[j.low * side + i.high], i.share),
                 between(plane[j.high * side + i.low], plane[j.high * side + i.high], i.share),
                 j.share);
}

KERNEL void plain(GLOBAL const float* volume, GLOBAL const float* transfer, int entries,
                  GLOBAL float* picture, int side) {
  const int x = global_x(), y = global_y();
  if (x >= side || y >= side) return;
  const float pitch = 1.0f / side;
  float colour[4] = {0.0f, 0.0f, 0.0f, 0.0f};
  for (int n = 0; n < side; ++n) {
    const float w = (n + 0.3f) * pitch;
    const Pair i = pair_at((x + 0.5f) * pitch + 0.4f * (w - 0.5f), side);
    const Pair j = pair_at((y + 0.5f) * pitch + 0.25f * (w - 0.5f), side);
    const Pair k = pair_at(w, side);
    const float density = between(in_plane(volume + k.low * side * side, side, i, j),
                                  in_plane(volume + k.high * side * side, side, i, j), k.share);
    const Pair t = pair_at(density, entries);
    const float share =
        (1.0f - colour[3]) * between(transfer[4 * t.low + 3], transfer[4 * t.high + 3], t.share);
    for (int c = 0; c < 3; ++c)
      colour[c] += share * between(transfer[4 * t.low + c], transfer[4 * t.high + c], t.share);
    colour[3] += share;
  }
  for (int c = 0; c < 4; ++c) picture[4 * (y * side + x) + c] = colour[c];
}
