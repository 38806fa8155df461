// Measures the texture unit's values, rate or latency. The host defines GEOMETRY (such as
// tex2DLayered), one FORM_ name, one MEASURE_ name, CHANNELS, and for integer textures INTEGER.
struct Fetch {
  float x, y, z, layer, lod;
  float dx[3], dy[3];
};

#ifdef INTEGER
typedef uint4 Registers;
__device__ uint4 words_of(uint4 v) { return v; }
#else
typedef float4 Registers;
__device__ uint4 words_of(float4 v) {
  return make_uint4(__float_as_uint(v.x), __float_as_uint(v.y), __float_as_uint(v.z),
                    __float_as_uint(v.w));
}
#endif

#define tex1D_AT(f) f.x
#define tex2D_AT(f) f.x, f.y
#define tex3D_AT(f) f.x, f.y, f.z
#define tex1DLayered_AT(f) f.x, (int)f.layer
#define tex2DLayered_AT(f) f.x, f.y, (int)f.layer
#define texCubemap_AT(f) f.x, f.y, f.z
#define texCubemapLayered_AT(f) f.x, f.y, f.z, (int)f.layer
#define tex2D_STEP(d) make_float2(d[0], d[1])
#define tex3D_STEP(d) make_float4(d[0], d[1], d[2], 0.0f)
#define texCubemap_STEP tex3D_STEP
#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define AT JOIN(GEOMETRY, _AT)
#define STEP JOIN(GEOMETRY, _STEP)

__device__ __forceinline__ uint4 fetch(unsigned long long texture, const Fetch& f) {
#if defined(FORM_plain)
  return words_of(GEOMETRY<Registers>(texture, AT(f)));
#elif defined(FORM_lod)
  return words_of(JOIN(GEOMETRY, Lod) < Registers > (texture, AT(f), f.lod));
#elif defined(FORM_grad)
  return words_of(JOIN(GEOMETRY, Grad) < Registers > (texture, AT(f), STEP(f.dx), STEP(f.dy)));
#elif defined(FORM_gather)
  return words_of(tex2Dgather<Registers>(texture, f.x, f.y, 0));
#elif defined(FORM_element)
  return words_of(tex1Dfetch<Registers>(texture, (int)f.x + 64 * (int)f.y));
#elif defined(FORM_surface) && TEXEL_BYTES == 16
  return surf2Dread<uint4>(texture, 16 * (int)f.x, (int)f.y);
#elif defined(FORM_surface)
  return make_uint4(surf2Dread<unsigned int>(texture, 4 * (int)f.x, (int)f.y), 0, 0, 0);
#endif
}

// Unused channels are not fetched, so a measurement has to use every channel that the texel has.
__device__ __forceinline__ unsigned int folded(uint4 v) {
#ifdef FORM_gather
  return v.x ^ v.y ^ v.z ^ v.w;
#else
  return v.x ^ (CHANNELS > 1 ? v.y : 0) ^ (CHANNELS > 2 ? v.z ^ v.w : 0);
#endif
}

#if defined(MEASURE_values)
extern "C" __global__ void values(unsigned long long texture, const Fetch* fetches, uint4* out) {
  out[blockIdx.x] = fetch(texture, fetches[blockIdx.x]);
}
#elif defined(MEASURE_rate)
// Each thread makes 64 fetches near fetches[0], all within the cache, and one store. `step` is the
// size of one texel.
extern "C" __global__ void rate(unsigned long long texture, const Fetch* fetches, uint4* out,
                                float step) {
  const Fetch first = fetches[0];
  unsigned int sum = 0;
#pragma unroll
  for (int i = 0; i < 64; ++i) {
    Fetch f = first;
    f.x += step * (float)threadIdx.x + step * (float)(i % 8);
    f.y += step * (float)threadIdx.y + step * (float)(i / 8);
    sum += folded(fetch(texture, f));
  }
  out[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x].x = sum;
}
#elif defined(MEASURE_latency)
// One thread walks a grid of `side` by `side` places once, each fetch waiting for the one before.
extern "C" __global__ void latency(unsigned long long texture, const Fetch* fetches, uint4* out,
                                   float step, int side, unsigned int zero) {
  const Fetch first = fetches[0];
  unsigned int last = 0;
  const long long start = clock64();
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      Fetch f = first;
      f.x = __uint_as_float(__float_as_uint(first.x + step * (float)x) | (last & zero));
      f.y += step * (float)y;
      last = folded(fetch(texture, f));
    }
  }
  out[0] = make_uint4((unsigned int)(clock64() - start), last, 0, 0);
}
#endif
