// Reads texels from textures and surfaces. Channels that don't fit one texture go to further
// textures, which are called planes.

// What a fetch returns: converted numbers, or stored codes for `decode_channel`.
#if FLOAT_LANES
typedef float4 Lanes;
#else
typedef uint4 Lanes;
#endif

#define LANE(lanes, k) ((k) == 0 ? lanes.x : (k) == 1 ? lanes.y : (k) == 2 ? lanes.z : lanes.w)

FUNCTION Real lane_value(Lanes lanes, int k, int c) {
#if FLOAT_LANES
  return LANE(lanes, k);
#elif IN_ENCODING != CHANNEL_CODES
  return packed_float(lanes.x, k);
#elif IN_BITS == 64
  return decode_channel((u64)LANE(lanes, 2 * k + 1) << 32 | LANE(lanes, 2 * k), c);
#elif IN_BITS == 10
  return decode_channel(lanes.x >> 10 * k & 1023, c);
#else
  return decode_channel(LANE(lanes, k), c);
#endif
}

// Fills in the channels that one plane holds.
FUNCTION Value with_plane(Value v, int plane, Lanes lanes, int slice) {
#if IN_SLICES == 4
  v.c[0] = pick_slice(lane_value(lanes, 0, 0), lane_value(lanes, 1, 0), lane_value(lanes, 2, 0),
                      lane_value(lanes, 3, 0), slice);
#else
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    if (c / PLANE_CHANNELS == plane) v.c[c] = lane_value(lanes, c % PLANE_CHANNELS, c);
  }
#endif
  return v;
}

#if TEXTURE_TYPE == TYPE_1D_BUFFER

FUNCTION Value texel(SOURCE(image), Level level, int x, int y, int slice) {
  const int at = (int)index_of(level, x, y, slice);
  Value v = value_zero();
  UNROLL for (int plane = 0; plane < IN_PIECES; ++plane) {
    v = with_plane(v, plane, FETCH_ELEMENT(plane0, at + plane * (int)level.piece_stride), slice);
  }
  return v;
}

#elif SURFACE

FUNCTION Value texel(SOURCE(image), Level level, int x, int y, int slice) {
  const int x_bytes = x * IN_UNIT_BYTES, stored_slice = slice / IN_SLICES;
  Bits bits = no_bits();
#define READ_PLANE(k, t) bits = with_unit(bits, k, READ_SURFACE(t, x_bytes, y, stored_slice))
  EACH_PLANE(READ_PLANE);
  return decode(bits, slice);
}

#else

// A fetch, in the texture unit's coordinates.
typedef struct {
  float x, y, z;
  int layer;
  float lod;
  Gradients g;
} Lookup;

#define PLAIN 0
#define AT_LOD 1
#define BY_GRADIENTS 2

FUNCTION Lanes fetch_plane(TEXTURE(t), Lookup q, int how) {
#if MIPMAPS
  if (how == AT_LOD) return FETCH_LOD(t, q);
#endif
#if HARDWARE_GRADIENTS
  if (how == BY_GRADIENTS) return FETCH_GRAD(t, q);
#endif
  return FETCH(t, q);
}

FUNCTION Value fetch_texture(SOURCE(image), Lookup q, int how, int slice) {
  Value v = value_zero();
#define FETCH_PLANE(k, t) v = with_plane(v, k, fetch_plane(PASS_TEXTURE(t), q, how), slice)
  EACH_PLANE(FETCH_PLANE);
  return v;
}

FUNCTION float to_hardware(Level level, int axis, float texels) {
  return HARDWARE_NORMALIZED ? texels * level.inverse_size[axis] : texels;
}

// Makes a fetch from one slice. The texture holds a slice as a layer, or else as a row or a step in
// depth, which is then read at its centre so that it doesn't blend with the next.
FUNCTION Lookup lookup_in(Level level, float x, float y, float z, int slice) {
  const int stored_slice = (int)((u32)slice / IN_SLICES);
  Lookup q = {x, y, z, stored_slice, (float)level.number};
#if SLICE_AXIS > 0
  const int stored_slices = (level.size[2] + IN_SLICES - 1) / IN_SLICES;
  const float centre = stored_slice + 0.5f;
  const float at =
      HARDWARE_NORMALIZED && IN_SLICES > 1 ? centre / stored_slices : to_hardware(level, 2, centre);
  if (SLICE_AXIS == 1) q.y = at;
  if (SLICE_AXIS == 2) q.z = at;
#elif DIMENSIONS == 1
  q.y = 0.5f;
#endif
  return q;
}

FUNCTION Lookup lookup_of_texel(Level level, int x, int y, int slice) {
  return lookup_in(level, to_hardware(level, 0, x + 0.5f), to_hardware(level, 1, y + 0.5f),
                   to_hardware(level, 2, slice + 0.5f), slice);
}

#if !HARDWARE_FILTER
FUNCTION Value texel(SOURCE(image), Level level, int x, int y, int slice) {
  return fetch_texture(PASS(image), lookup_of_texel(level, x, y, slice), AT_LOD, slice);
}
#endif

#endif
