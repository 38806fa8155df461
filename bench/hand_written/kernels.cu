// Special-purpose kernels, as an expert would write them for one format, filter and address mode.
// Each maps its outputs through a matrix, clamps at the edges, and takes its sizes at run time.

struct Affine2 {
  float xx, xy, x0, yx, yy, y0;
};
struct Affine3 {
  float xx, xy, xz, x0, yx, yy, yz, y0, zx, zy, zz, z0;
};
struct MipLevel {
  int width, height, pitch, offset;
  float x_scale, y_scale;
};

#define KERNEL extern "C" __global__ void __launch_bounds__(256)

#define PLACE_2D_WITHIN(x_mask, y_mask)                                   \
  const int x = blockIdx.x * blockDim.x + threadIdx.x;                    \
  const int y = blockIdx.y * blockDim.y + threadIdx.y;                    \
  if (x >= size.x || y >= size.y) return;                                 \
  const float u = m.xx * (x & (x_mask)) + (m.xy * (y & (y_mask)) + m.x0); \
  const float v = m.yx * (x & (x_mask)) + (m.yy * (y & (y_mask)) + m.y0); \
  const int at = y * size.x + x

#define PLACE_2D PLACE_2D_WITHIN(-1, -1)

#define PLACE_3D                                             \
  const int x = blockIdx.x * blockDim.x + threadIdx.x;       \
  const int y = blockIdx.y * blockDim.y + threadIdx.y;       \
  const int z = blockIdx.z * blockDim.z + threadIdx.z;       \
  if (x >= size.x || y >= size.y || z >= size.z) return;     \
  const float u = m.xx * x + (m.xy * y + (m.xz * z + m.x0)); \
  const float v = m.yx * x + (m.yy * y + (m.yz * z + m.y0)); \
  const float s = m.zx * x + (m.zy * y + (m.zz * z + m.z0)); \
  const int at = (z * size.y + y) * size.x + x

__device__ inline float mix(float a, float b, float f) { return a + f * (b - a); }

// Clamps the coordinate once, in floats, so that only the second tap needs a limit.
__device__ inline float linear_taps(float u, int size, int& first, int& second) {
  const float t = fminf(fmaxf(u - 0.5f, 0.0f), size - 1);
  first = (int)t;
  second = min(first + 1, size - 1);
  return t - first;
}

__device__ inline float bilinear(const float* in, int width, int height, int pitch, int offset,
                                 float u, float v) {
  int x0, x1, y0, y1;
  const float a = linear_taps(u, width, x0, x1), b = linear_taps(v, height, y0, y1);
  const int top = y0 * pitch + offset, bottom = y1 * pitch + offset;
  return mix(mix(in[top + x0], in[top + x1], a), mix(in[bottom + x0], in[bottom + x1], a), b);
}

KERNEL bilinear_global(const float* in, int2 extent, int pitch, float* out, int2 size, Affine2 m) {
  PLACE_2D;
  out[at] = bilinear(in, extent.x, extent.y, pitch, 0, u, v);
}

KERNEL bilinear_hardware(cudaTextureObject_t in, float* out, int2 size, Affine2 m) {
  PLACE_2D;
  out[at] = tex2D<float>(in, u, v);
}

__device__ inline unsigned to_byte(float value) {
  return __float2uint_rn(255 * __saturatef(value));
}

KERNEL bilinear_bytes_hardware(cudaTextureObject_t in, unsigned* out, int2 size, Affine2 m) {
  PLACE_2D;
  const float4 c = tex2D<float4>(in, u, v);
  out[at] = to_byte(c.x) | to_byte(c.y) << 8 | to_byte(c.z) << 16 | to_byte(c.w) << 24;
}

KERNEL bilinear_bytes_global(const unsigned* in, int2 extent, int pitch, unsigned* out, int2 size,
                             Affine2 m) {
  PLACE_2D;
  int x0, x1, y0, y1;
  const float a = linear_taps(u, extent.x, x0, x1), b = linear_taps(v, extent.y, y0, y1);
  const unsigned p = in[y0 * pitch + x0], q = in[y0 * pitch + x1];
  const unsigned r = in[y1 * pitch + x0], s = in[y1 * pitch + x1];
  unsigned texel = 0;
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8) {
    const auto channel = [&](unsigned bytes) { return (float)(bytes >> shift & 255); };
    const float value = mix(mix(channel(p), channel(q), a), mix(channel(r), channel(s), a), b);
    texel |= __float2uint_rn(value) << shift;
  }
  out[at] = texel;
}

KERNEL trilinear_global(const float* in, int3 extent, int2 pitch, float* out, int3 size,
                        Affine3 m) {
  PLACE_3D;
  int z0, z1;
  const float c = linear_taps(s, extent.z, z0, z1);
  out[at] = mix(bilinear(in, extent.x, extent.y, pitch.x, z0 * pitch.y, u, v),
                bilinear(in, extent.x, extent.y, pitch.x, z1 * pitch.y, u, v), c);
}

KERNEL trilinear_hardware(cudaTextureObject_t in, float* out, int3 size, Affine3 m) {
  PLACE_3D;
  out[at] = tex3D<float>(in, u, v, s);
}

// The B-spline's weights for the four texels around a fraction.
__device__ inline void spline_weights(float f, float* w) {
  const float g = 1 - f, f2 = f * f, g2 = g * g;
  w[0] = g2 * g * (1.0f / 6);
  w[1] = 2.0f / 3 + f2 * (0.5f * f - 1);
  w[2] = 2.0f / 3 + g2 * (0.5f * g - 1);
  w[3] = f2 * f * (1.0f / 6);
}

KERNEL cubic_global(const float* in, int2 extent, int pitch, float* out, int2 size, Affine2 m) {
  PLACE_2D;
  const int column = __float2int_rd(u - 0.5f), row = __float2int_rd(v - 0.5f);
  float wx[4], wy[4], sum = 0;
  spline_weights(u - 0.5f - column, wx);
  spline_weights(v - 0.5f - row, wy);
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    const int start = min(max(row + j - 1, 0), extent.y - 1) * pitch;
    float line = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i)
      line += wx[i] * in[start + min(max(column + i - 1, 0), extent.x - 1)];
    sum += wy[j] * line;
  }
  out[at] = sum;
}

// Each pair of weights becomes one linear fetch. Returns the weight of the second.
__device__ inline float spline_fetches(float u, float& first, float& second) {
  const float texel = floorf(u - 0.5f);
  float w[4];
  spline_weights(u - 0.5f - texel, w);
  first = texel - 0.5f + __fdividef(w[1], w[0] + w[1]);
  second = texel + 1.5f + __fdividef(w[3], w[2] + w[3]);
  return w[2] + w[3];
}

KERNEL cubic_hardware(cudaTextureObject_t in, float* out, int2 size, Affine2 m) {
  PLACE_2D;
  float x0, x1, y0, y1;
  const float a = spline_fetches(u, x0, x1), b = spline_fetches(v, y0, y1);
  out[at] = mix(mix(tex2D<float>(in, x0, y0), tex2D<float>(in, x1, y0), a),
                mix(tex2D<float>(in, x0, y1), tex2D<float>(in, x1, y1), a), b);
}

// Level 0 is the caller's image, and the others lie in a chain of their own.
__device__ inline float level_value(const float* in, const float* chain, const MipLevel* levels,
                                    int number, float u, float v) {
  const MipLevel level = levels[number];
  return bilinear(number == 0 ? in : chain, level.width, level.height, level.pitch, level.offset,
                  u * level.x_scale, v * level.y_scale);
}

// The mip kernels repeat one view of the image, as the pattern `footprint` does.
KERNEL mip_global(const float* in, const float* chain, const MipLevel* __restrict__ levels,
                  int count, float* out, int2 size, Affine2 m, int2 view, float lod) {
  PLACE_2D_WITHIN(view.x, view.y);
  lod = fminf(fmaxf(lod, 0.0f), count - 1);
  const int finer = (int)lod;
  float value = level_value(in, chain, levels, finer, u, v);
  if (lod != finer)
    value = mix(value, level_value(in, chain, levels, finer + 1, u, v), lod - finer);
  out[at] = value;
}

KERNEL mip_hardware(cudaTextureObject_t in, float* out, int2 size, Affine2 m, int2 view,
                    float lod) {
  PLACE_2D_WITHIN(view.x, view.y);
  out[at] = tex2DLod<float>(in, u, v, lod);
}
