// The sampling calls, as a ladder: one level, a blend of two, a line of anisotropic taps.

// A coordinate with its layer clamped, and for a cube its face found.
typedef struct {
  float x, y, z;
  int slice;
} Place;

FUNCTION Place place_of(SOURCE(image), float x, float y, float z, int layer) {
  Place p = {x, y, z, LAYERED ? clamp_int(layer, 0, layer_count(PASS(image)) - 1) : 0};
#if CUBE && !HARDWARE_CUBE
  const int face = face_of(x, y, z);
  const OnFace f = on_face(face, x, y, z);
  const float scale = 0.5f / f.m;
  p.x = f.s * scale + 0.5f;
  p.y = f.t * scale + 0.5f;
  p.slice = 6 * p.slice + face;
#endif
  return p;
}

#if HYBRID
// A hybrid reads through the texture unit in some warps, and with plain loads in the others. A
// whole warp goes one way, so that it never diverges.
FUNCTION bool warp_uses_texture() {
  const int thread = (thread_z() * block_height() + thread_y()) * block_width() + thread_x();
  return ((thread >> 5) + block_x() + block_y()) % 4 < TEXTURE_QUARTERS;
}
#endif

#if HARDWARE_LEVELS || HARDWARE_CUBE || ONE_FETCH
// Makes the coordinates for a fetch that the texture unit both addresses and filters.
FUNCTION Lookup whole_lookup(SOURCE(image), Place p) {
  const Level level = base_level(PASS(image));
#if NORMALIZED != HARDWARE_NORMALIZED || !CENTRED
  p.x = to_hardware(level, 0, (float)in_texels(PASS(image), level, 0, p.x, 0));
  p.y = to_hardware(level, 1, (float)in_texels(PASS(image), level, 1, p.y, 0));
  p.z = to_hardware(level, 2, (float)in_texels(PASS(image), level, 2, p.z, 0));
#endif
  return lookup_in(level, p.x, p.y, p.z, p.slice);
}
#endif

#if SHAKEN
FUNCTION Value filter_level(SOURCE(image), Level level, Place p) {
  const float x = shaken_coordinate(PASS(image), level, 0, p.x, FILTER_X,
                                    shake_draw(shake.seed, p.x, p.y, p.z, p.slice, 0));
  const float y = shaken_coordinate(PASS(image), level, 1, p.y, FILTER_Y,
                                    shake_draw(shake.seed, p.x, p.y, p.z, p.slice, 1));
  const float z = shaken_coordinate(PASS(image), level, 2, p.z, FILTER_Z,
                                    shake_draw(shake.seed, p.x, p.y, p.z, p.slice, 2));
#if SEAMLESS
  const Value v = seamless_filter(PASS(image), level, x, y, p.slice);
#else
  const Value v =
      software_value(PASS(image), level, footprint_at(PASS(image), level, x, y, z, p.slice), true);
#endif
  return shaken_value(PASS(image), v, p.x, p.y, p.z, p.slice);
}
#else
FUNCTION Value filter_level(SOURCE(image), Level level, Place p) {
#if HYBRID
  if (warp_uses_texture()) return hardware_filter(PASS(image), level, p.x, p.y, p.z, p.slice);
#endif
#if HARDWARE_CUBE || ONE_FETCH
  return hardware_value(PASS(image), whole_lookup(PASS(image), p), PLAIN, p.slice);
#elif HARDWARE_FILTER && !HYBRID
  return hardware_filter(PASS(image), level, p.x, p.y, p.z, p.slice);
#elif GATHERS
  return gather_filter(PASS(image), level, p.x, p.y);
#elif SEAMLESS
  return seamless_filter(PASS(image), level, p.x, p.y, p.slice);
#else
  return software_value(PASS(image), level,
                        footprint_at(PASS(image), level, p.x, p.y, p.z, p.slice), true);
#endif
}
#endif

FUNCTION Value filter_lod(SOURCE(image), Place p, float lod) {
#if HARDWARE_LEVELS
  Lookup q = whole_lookup(PASS(image), p);
  q.lod = lod;
  return hardware_value(PASS(image), q, AT_LOD, p.slice);
#elif MIPMAPS
  lod = fminf(fmaxf(lod + LOD_BIAS, MIN_LOD), MAX_LOD);
  lod = fminf(fmaxf(lod, 0.0f), (float)(level_count(PASS(image)) - 1));
  const int finer = (int)(MIP_FILTER == POINT ? lod + 0.5f : lod);
  const Value v = filter_level(PASS(image), level_table[finer], p);
  const float f = lod - (float)finer;
  if (MIP_FILTER == POINT || f == 0.0f) return v;
  return value_mad(value_scale(v, 1.0f - f), filter_level(PASS(image), level_table[finer + 1], p),
                   f);
#else
  return filter_level(PASS(image), base_level(PASS(image)), p);
#endif
}

FUNCTION Value fetch_at(SOURCE(image), float x, float y, float z, int layer) {
  const Place p = place_of(PASS(image), x, y, z, layer);
#if HARDWARE_LEVELS
  return hardware_value(PASS(image), whole_lookup(PASS(image), p), PLAIN, p.slice);
#else
  return filter_level(PASS(image), base_level(PASS(image)), p);
#endif
}

FUNCTION Value fetch_lod(SOURCE(image), float x, float y, float z, int layer, float lod) {
  return filter_lod(PASS(image), place_of(PASS(image), x, y, z, layer), lod);
}

FUNCTION Value fetch_grad(SOURCE(image), float x, float y, float z, int layer, Gradients g) {
  const Place p = place_of(PASS(image), x, y, z, layer);
#if CUBE && !(HARDWARE_CUBE && HARDWARE_GRADIENTS)
  g = face_gradients(x, y, z, g);
#endif
#if HARDWARE_GRADIENTS
  Lookup q = whole_lookup(PASS(image), p);
  UNROLL for (int a = 0; a < 3; ++a) {
    const float scale = NORMALIZED ? 1.0f : base_level(PASS(image)).inverse_size[a];
    q.g.dx[a] = g.dx[a] * scale;
    q.g.dy[a] = g.dy[a] * scale;
  }
  return hardware_value(PASS(image), q, BY_GRADIENTS, p.slice);
#elif ANISOTROPY == 1
  return filter_lod(PASS(image), p, ellipse_of(PASS(image), g).lod);
#else
  const Ellipse e = ellipse_of(PASS(image), g);
  const float share = 1.0f / (float)e.taps;
  Value sum = value_zero();
  for (int i = 0; i < e.taps; ++i) {
    const float along_axis = ((float)i + 0.5f) * share - 0.5f;
    Place tap = {p.x + along_axis * e.axis[0], p.y + along_axis * e.axis[1],
                 p.z + along_axis * e.axis[2], p.slice};
#if SEAMLESS
    // Taps stay on the face, so that none reaches more than one texel over an edge.
    tap.x = fminf(fmaxf(tap.x, 0.0f), 1.0f);
    tap.y = fminf(fmaxf(tap.y, 0.0f), 1.0f);
#endif
    sum = value_mad(sum, filter_lod(PASS(image), tap, e.lod), share);
  }
  return sum;
#endif
}

// For a cube, `layer` is face + 6 * cube.
FUNCTION Value fetch_texel(SOURCE(image), int x, int y, int z, int layer) {
  const Level level = base_level(PASS(image));
  const int slice = DIMENSIONS == 3   ? z
                    : LAYERED || CUBE ? clamp_int(layer, 0, level.size[2] - 1)
                                      : 0;
  if (DIMENSIONS == 1) y = 0;
#if HYBRID
  if (warp_uses_texture()) return hardware_texel(PASS(image), level, x, y, slice);
#endif
#if HARDWARE_CUBE
  const int n = level.size[0];
  const Direction d = direction_of(slice % 6, (float)(2 * clamp_int(x, 0, n - 1) + 1 - n),
                                   (float)(2 * clamp_int(y, 0, n - 1) + 1 - n), (float)n);
  return fetch_at(PASS(image), d.x, d.y, d.z, slice / 6);
#elif ONE_FETCH
  return hardware_value(PASS(image), lookup_of_texel(level, x, y, slice), PLAIN, slice);
#elif HARDWARE_FILTER && !HYBRID
  return hardware_texel(PASS(image), level, x, y, slice);
#elif SHAKEN
  const Value v = software_value(PASS(image), level, footprint_of_texel(x, y, slice), false);
  return shaken_value(PASS(image), v, (float)x, (float)y, 0.0f, slice);
#else
  return software_value(PASS(image), level, footprint_of_texel(x, y, slice), false);
#endif
}
