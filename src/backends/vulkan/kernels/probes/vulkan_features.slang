// These small kernels have known answers, which show what a Vulkan driver gets wrong. The text of
// this file is part of the findings' cache key, so keep this list of probes up to date: formats,
// the bits of results, sRGB, NaNs of weight 0, anisotropy's levels and taps, and long loops.

// Each of these samples row 0 at each x.
#define READ_ROW(name, Lanes)                                                \
  TEXTUNE_KERNEL void name(Sampler2D<Lanes> image, float* xs, float4* out) { \
    const uint i = textune_global_id().x;                                    \
    out[i] = float4(image.SampleLevel(float2(xs[i], 0.5f), 0));              \
  }
READ_ROW(read_floats, float4)
READ_ROW(read_unsigned, uint4)
READ_ROW(read_signed, int4)

// Reads the middle of the image through a footprint with the given sides.
TEXTUNE_KERNEL void read_footprint(Sampler2D<float4> image, float2 sides, float4* out) {
  out[textune_global_id().x] =
      image.SampleGrad(float2(0.5f, 0.5f), float2(sides.x, 0), float2(0, sides.y));
}

// Counts the iterations of a loop that no compiler can work out beforehand.
TEXTUNE_KERNEL void count_iterations(uint wanted, float4* out) {
  uint count = 0, state = 1;
  for (; count < wanted && state != 0; ++count) state = state * state + 2;
  out[0] = float4(count);
}
