// Fixed kernels that measure the device and not a variant. They share nothing with the prelude or
// the samplers, so that a change which slows every case down can't slow the yardstick too.
#ifdef __OPENCL_VERSION__
#define KERNEL __kernel
#define GLOBAL __global
#define THREAD ((int)get_global_id(0))
#define TEXTURE(name) __read_only image2d_t name, sampler_t name##_sampler
#define BILINEAR(name, u, v) read_imagef(name, name##_sampler, (float2)(u, v)).x
#elif defined(__SLANG__)
#define KERNEL TEXTUNE_KERNEL
#define GLOBAL
#define THREAD ((int)textune_global_id().x)
#define TEXTURE(name) Sampler2D<float4> name
#define BILINEAR(name, u, v) name.SampleLevel(float2(u, v), 0).x
#else
#define KERNEL extern "C" __global__
#define GLOBAL
#define THREAD ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define TEXTURE(name) cudaTextureObject_t name
#define BILINEAR(name, u, v) tex2D<float>(name, u, v)
#endif

#ifndef TEXEL_RATE

// Each thread filters a 256 x 256 image with plain loads, along a slanted line. Results of
// different versions are compared through this kernel's time, so its work must never change.
KERNEL void calibration(GLOBAL const float* image, GLOBAL float* sums) {
  const int thread = THREAD;
  float u = 0.87f * (float)(thread & 127);
  float v = 0.5f * (float)(thread & 127) + (float)((thread >> 7) & 63);
  float sum = 0.0f;
  for (int tap = 0; tap < 16; ++tap) {
    const int x = (int)u;
    const int y = (int)v;
    const float right = u - (float)x;
    GLOBAL const float* texel = image + y * 256 + x;
    const float upper = texel[0] + right * (texel[1] - texel[0]);
    const float lower = texel[256] + right * (texel[257] - texel[256]);
    sum += upper + (v - (float)y) * (lower - upper);
    u += 8.3f;
    v += 7.1f;
  }
  sums[thread] = sum;
}

KERNEL void copy_words(GLOBAL const uint4* from, GLOBAL uint4* to) { to[THREAD] = from[THREAD]; }

#else

// Each thread filters along a row of a texture that fits in L1. Neighbouring threads form 2 x 2
// quads, which texture units like, and a fetch needs only one addition of its own, so that
// arithmetic doesn't hide the rate.
KERNEL void texel_rate(TEXTURE(image), GLOBAL float* sums) {
  const int thread = THREAD;
  const float u = 0.75f + (float)((thread & 1) + ((thread >> 1) & 6));
  const float v = 0.75f + (float)(((thread >> 1) & 1) + ((thread >> 3) & 30));
  float sum = 0.0f;
#ifdef __SLANG__
  [unroll]
#else
#pragma unroll
#endif
      for (int tap = 0; tap < TAPS; ++tap) sum += BILINEAR(image, u + 0.375f * (float)tap, v);
  sums[thread] = sum;
}

#endif
