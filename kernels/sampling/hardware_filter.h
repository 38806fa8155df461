// Filtering by the texture unit. Where it has no such mode, the coordinate is moved to where the
// mode that it has gives the same value. Cubic filters become a few linear fetches.

// The fetches along one axis.
typedef struct {
  float at[3];
  float weight[3];
  float inside;  // The share of the weight that falls on the image.
} Fetches;

// Moves u, in texels, to where it needs no addressing.
FUNCTION float emulate_address(Level level, int axis, float u, int mode) {
  const float size = (float)level.size[axis];
  if (mode == MIRROR || mode == MIRROR101) {
    const float period = (float)period_of(level.size[axis], mode);
    const float edge = mode == MIRROR ? 0.0f : 0.5f;
    u = edge + fabsf(u - edge - period * rintf((u - edge) * level.inverse_period[axis]));
  }
  return fminf(fmaxf(u, 0.5f), size - 0.5f);
}

// How much of a linear fetch at u is image, and not border.
FUNCTION float coverage(Level level, int axis, float u) {
  return fminf(fmaxf(fminf(u, (float)level.size[axis] - u) + 0.5f, 0.0f), 1.0f);
}

FUNCTION Fetches fetches_in_texels(Level level, int axis, Fetches f, int count, int emulated) {
  f.inside = emulated == BORDER ? 0.0f : 1.0f;
  UNROLL for (int k = 0; k < 3; ++k) {
    if (k >= count) continue;
    if (emulated == BORDER) {
      f.weight[k] *= coverage(level, axis, f.at[k]);
      f.inside += f.weight[k];
    }
    if (emulated != BY_HARDWARE) f.at[k] = emulate_address(level, axis, f.at[k], emulated);
    f.at[k] = to_hardware(level, axis, f.at[k]);
  }
  return f;
}

FUNCTION Fetches single_fetch(float at) {
  const Fetches f = {{at, 0, 0}, {1, 0, 0}, 1};
  return f;
}

FUNCTION Fetches fetches_at(SOURCE(image), Level level, int axis, float x, int filter,
                            int emulated) {
  const bool same_units = NORMALIZED == HARDWARE_NORMALIZED && CENTRED;
  if (same_units && emulated == BY_HARDWARE && filter == HARDWARE_BLEND) return single_fetch(x);
  Fetches f = single_fetch((float)in_texels(PASS(image), level, axis, x, 0));
  if (filter == POINT) f.at[0] = floorf(f.at[0]) + 0.5f;
#if ANY_CUBIC
  // Two weights of one sign make one linear fetch. Catmull-Rom's outer weights are negative.
  // No divisor is under 1/6, and the texture unit rounds the quotient far more than a quick
  // division.
  const Span span = span_at(PASS(image), level, axis, x, filter, BORDER);
  const float first = (float)span.first + 0.5f;
  if (filter == CUBIC) {
    f.weight[0] = span.weight[0] + span.weight[1];
    f.weight[1] = span.weight[2] + span.weight[3];
    f.at[0] = first + QUICK_DIVIDE(span.weight[1], f.weight[0]);
    f.at[1] = first + 2.0f + QUICK_DIVIDE(span.weight[3], f.weight[1]);
  } else if (filter == CATMULL_ROM) {
    f.weight[0] = span.weight[0];
    f.weight[1] = span.weight[1] + span.weight[2];
    f.weight[2] = span.weight[3];
    f.at[0] = first;
    f.at[1] = first + 1.0f + QUICK_DIVIDE(span.weight[2], f.weight[1]);
    f.at[2] = first + 3.0f;
  }
#endif
  const int count = filter == CUBIC ? 2 : filter == CATMULL_ROM ? 3 : 1;
  return fetches_in_texels(level, axis, f, count, emulated);
}

FUNCTION Value hardware_value(SOURCE(image), Lookup q, int how, int slice) {
  return rescale(PASS(image), fetch_texture(PASS(image), q, how, slice), HARDWARE_SCALE,
                 HARDWARE_BIAS);
}

FUNCTION Value with_border(Value sum, float inside) {
#if EMULATED_BORDER
  return inside == 0.0f ? border_colour() : add_term(1, sum, border_colour(), 1.0f - inside);
#else
  return sum;
#endif
}

FUNCTION Value sum_plane(SOURCE(image), Level level, Fetches x, Fetches y, float z, int slice,
                         bool filtered) {
  Value sum = value_zero();
  UNROLL for (int j = 0; j < FETCHES_Y; ++j) {
    UNROLL for (int i = 0; i < FETCHES_X; ++i) {
      if (!filtered && i + j > 0) continue;
      const Lookup q = lookup_in(level, x.at[i], y.at[j], z, slice);
      // Where the texture holds a level bias, only a plain fetch is sure to read level 0.
      const Value v = hardware_value(PASS(image), q, HARDWARE_LEVELS ? PLAIN : AT_LOD, slice);
      sum = add_term(i + j, sum, v, x.weight[i] * y.weight[j]);
    }
  }
  return sum;
}

#if DEPTH_IN_LAYERS
// A volume stored as layers: the hardware filters each, and z is addressed and blended here.
FUNCTION Value sum_layers(SOURCE(image), Level level, Fetches x, Fetches y, Span z, bool filtered) {
  const Taps taps = taps_from(level, 2, z.first, ADDRESS_Z, false);
  Value sum = value_zero();
  UNROLL for (int k = 0; k < TAPS_Z; ++k) {
    if (!filtered && k > 0) continue;
    const Value plane = sum_plane(PASS(image), level, x, y, 0.0f, taps.index[k], filtered);
    const Value v = taps.outside[k] ? border_colour() : with_border(plane, x.inside * y.inside);
    sum = add_term(k, sum, v, z.weight[k]);
  }
  return sum;
}
#else
FUNCTION Value sum_volume(SOURCE(image), Level level, Fetches x, Fetches y, Fetches z, int slice,
                          bool filtered) {
  Value sum = value_zero();
  UNROLL for (int k = 0; k < FETCHES_Z; ++k) {
    if (!filtered && k > 0) continue;
    sum = add_term(k, sum, sum_plane(PASS(image), level, x, y, z.at[k], slice, filtered),
                   z.weight[k]);
  }
  return with_border(sum, x.inside * y.inside * z.inside);
}
#endif

FUNCTION Value hardware_filter(SOURCE(image), Level level, float x, float y, float z, int slice) {
  const Fetches fx = fetches_at(PASS(image), level, 0, x, FILTER_X, EMULATED_X);
  const Fetches fy =
      DIMENSIONS > 1 ? fetches_at(PASS(image), level, 1, y, FILTER_Y, EMULATED_Y) : single_fetch(0);
#if DEPTH_IN_LAYERS
  return sum_layers(PASS(image), level, fx, fy,
                    span_at(PASS(image), level, 2, z, FILTER_Z, ADDRESS_Z), true);
#else
  const Fetches fz =
      DIMENSIONS > 2 ? fetches_at(PASS(image), level, 2, z, FILTER_Z, EMULATED_Z) : single_fetch(0);
  return sum_volume(PASS(image), level, fx, fy, fz, slice, true);
#endif
}

FUNCTION Fetches fetch_of_texel(Level level, int axis, int index, int emulated) {
  return fetches_in_texels(level, axis, single_fetch((float)index + 0.5f), 1, emulated);
}

FUNCTION Value hardware_texel(SOURCE(image), Level level, int x, int y, int slice) {
  const Fetches fx = fetch_of_texel(level, 0, x, EMULATED_X);
  const Fetches fy = fetch_of_texel(level, 1, y, EMULATED_Y);
#if DEPTH_IN_LAYERS
  return sum_layers(PASS(image), level, fx, fy, single_span(slice), false);
#else
  return sum_volume(PASS(image), level, fx, fy, fetch_of_texel(level, 2, slice, EMULATED_Z), slice,
                    false);
#endif
}
