// The image as the sampler sees it: its sizes, its levels, and what stored numbers mean.

FUNCTION Level base_level(SOURCE(image)) {
#if FIXED_SIZES
  const Level level = FIXED_LEVEL;
  return level;
#else
  return descriptor.base;
#endif
}

FUNCTION int level_count(SOURCE(image)) { return MIPMAPS ? descriptor.levels : 1; }

FUNCTION int extent_along(SOURCE(image), int axis) {
  return axis < DIMENSIONS ? base_level(PASS(image)).size[axis] : 1;
}

FUNCTION int layer_count(SOURCE(image)) {
  return LAYERED ? base_level(PASS(image)).size[2] / (CUBE ? 6 : 1) : 1;
}

// Converts coordinate x to texels of the level, and subtracts `minus`. Texel i spans i to i + 1.
FUNCTION Real in_texels(SOURCE(image), Level level, int axis, float x, Real minus) {
#if MIPMAPS && SKIP_ZERO_WEIGHTS && !CENTRED
  // On level 0, rounding may keep `shrink` below from being exactly 1, which would give a neighbour
  // a small weight.
  if (level.number == 0) return (Real)x * level.to_texels[axis] + (CENTRE_SHIFT - minus);
#endif
#if MIPMAPS
  const Real shrink = (Real)level.size[axis] * base_level(PASS(image)).inverse_size[axis];
  return (Real)x * level.to_texels[axis] + (CENTRED ? -minus : CENTRE_SHIFT * shrink - minus);
#elif NORMALIZED
  return (Real)x * level.to_texels[axis] + (CENTRE_SHIFT - minus);
#else
  return (Real)x - (minus - CENTRE_SHIFT);  // A compiler drops x - 0, but not x + 0.
#endif
}

// Texels are blended as they are stored, and scaled once afterwards.
FUNCTION Value rescale(SOURCE(image), Value v, Real scale, Real bias) {
#if RANGED
  scale *= descriptor.scale;
  bias = descriptor.bias;
#endif
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    v.c[c] = RANGED || bias != 0 ? v.c[c] * scale + bias : v.c[c] * scale;
  }
  return v;
}

FUNCTION Value border_colour() {
  const Real colour[4] = BORDER_COLOUR;
  Value v;
  UNROLL for (int c = 0; c < CHANNELS; ++c) v.c[c] = colour[c % 4];
  return v;
}

// The border colour as it would be stored.
FUNCTION Value border_texel(SOURCE(image)) {
  Value v = border_colour();
#if RANGED
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    v.c[c] = (v.c[c] - descriptor.bias) * descriptor.inverse_scale;
  }
#endif
  return value_scale(v, TEXEL_RANGE);
}
