// Disturbs each fetch a little, so that the host can see how far a user's kernel carries small
// errors into each of its outputs. Only a kernel that is never timed includes this file.
// reference/default_tolerance.hpp has the host's side.

// Hashes its arguments to a number from -1 to -1/4, or from 1/4 to 1.
FUNCTION float shake_draw(u32 seed, float x, float y, float z, int slice, int stream) {
  u32 h = seed * 0x9e3779b1u + (u32)stream * 0x632be5abu + (u32)slice * 0x27d4eb2fu;
  h = (h ^ h >> 16 ^ float_to_bits(x)) * 0x7feb352du;
  h = (h ^ h >> 15 ^ float_to_bits(y)) * 0x846ca68bu;
  h = (h ^ h >> 16 ^ float_to_bits(z)) * 0x7feb352du;
  h = (h ^ h >> 15) * 0x846ca68bu;
  const float size = 0.25f + (float)(h >> 16 & 0x7fff) * (0.75f / 32768.0f);
  return h >> 31 ? -size : size;
}

FUNCTION Value shaken_value(SOURCE(image), Value v, float x, float y, float z, int slice) {
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    const Real was = v.c[c];
    if (was != was || (was == 0 && shake.spares_zeros)) continue;
    const float draw = shake.seed == 0 ? 1.0f : shake_draw(shake.seed, x, y, z, slice, 3 + 2 * c);
    const Real moved =
        clamp_real(was + shake.absolute * draw, was < shake.lowest ? was : shake.lowest,
                   was > shake.highest ? was : shake.highest);
    v.c[c] =
        moved * (1 - shake.relative * fabsf(shake_draw(shake.seed, x, y, z, slice, 4 + 2 * c)));
  }
  return v;
}

// A coordinate on a texel's centre or edge is taken to be exact, and stays where it is.
FUNCTION float shaken_coordinate(SOURCE(image), Level level, int axis, float at, int filter,
                                 float draw) {
  if (shake.moves_points) {
    // Only a coordinate that must be scaled to texels can be rounded over a texel's edge.
    return filter == POINT && NORMALIZED ? at + shake.coordinates * draw * (fabsf(at) + 1.0f) : at;
  }
  const float halves = 2.0f * (float)in_texels(PASS(image), level, axis, at, 0);
  if (filter == POINT || halves == floorf(halves)) return at;
  const float size = NORMALIZED ? 1.0f : (float)extent_along(PASS(image), axis);
  return at + shake.coordinates * draw * (fabsf(at) + size);
}
