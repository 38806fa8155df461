// Kernels for the back-end suite.
#ifdef __OPENCL_VERSION__
#define KERNEL __kernel void
#define GLOBAL __global
#define SHARED __local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((int)get_local_id(0))
#define INDEX(axis, name) ((int)get_global_id(axis))
#define TABLE_PARAMETER , __constant int* table
#define TEXTURE(opencl, vulkan) __read_only opencl image, sampler_t sampler
#define FETCH(cuda, opencl, vulkan) opencl
#elif defined(__SLANG__)
#define KERNEL TEXTUNE_KERNEL void
#define GLOBAL
#define SHARED static groupshared
#define BARRIER GroupMemoryBarrierWithGroupSync()
#define THREAD ((int)textune_thread_id().x)
#define INDEX(axis, name) ((int)textune_global_id().name)
#define TABLE_PARAMETER
#define TEXTURE(opencl, vulkan) vulkan image
#define FETCH(cuda, opencl, vulkan) vulkan
#define AT(place) image.SampleLevel(place, 0)
__constant__ int table[4];
#else
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define THREAD ((int)threadIdx.x)
#define INDEX(axis, name) ((int)(blockIdx.name * blockDim.name + threadIdx.name))
#define TABLE_PARAMETER
#define TEXTURE(opencl, vulkan) unsigned long long image
#define FETCH(cuda, opencl, vulkan) cuda
__constant__ int table[4];
#endif

KERNEL number_threads(GLOBAL int* out, int width, int height) {
  const int x = INDEX(0, x), y = INDEX(1, y), z = INDEX(2, z);
  out[(z * height + y) * width + x] = 100 * z + 10 * y + x;
}

KERNEL reverse_block(GLOBAL int* values) {
  SHARED int tile[8];
  tile[THREAD] = values[INDEX(0, x)];
  BARRIER;
  values[INDEX(0, x)] = tile[7 - THREAD];
}

KERNEL copy_table(GLOBAL int* out TABLE_PARAMETER) { out[INDEX(0, x)] = table[INDEX(0, x)]; }

KERNEL spin(GLOBAL unsigned int* state, int rounds) {
  unsigned int value = state[INDEX(0, x)];
  for (int i = 0; i < rounds; ++i) value = (value ^ (value >> 7)) * 1664525u + 1013904223u;
  state[INDEX(0, x)] = value;
}

// Each reads `image` at the places `at`, whose w is a level or a cube's layer.
#define FETCH_KERNEL(name, texture, fetch)                            \
  KERNEL name(texture, GLOBAL const float4* at, GLOBAL float4* out) { \
    const float4 p = at[INDEX(0, x)];                                 \
    out[INDEX(0, x)] = fetch;                                         \
  }

FETCH_KERNEL(fetch_linear, TEXTURE(image1d_buffer_t, Buffer<float4>),
             FETCH(tex1Dfetch<float4>(image, (int)p.x), read_imagef(image, (int)p.x),
                   image.Load((int)p.x)))
FETCH_KERNEL(fetch_1d, TEXTURE(image1d_t, Sampler1D),
             FETCH(tex1D<float4>(image, p.x), read_imagef(image, sampler, p.x), AT(p.x)))
FETCH_KERNEL(fetch_1d_array, TEXTURE(image1d_array_t, Sampler1DArray),
             FETCH(tex1DLayered<float4>(image, p.x, (int)p.z), read_imagef(image, sampler, p.xz),
                   AT(p.xz)))
FETCH_KERNEL(fetch_2d, TEXTURE(image2d_t, Sampler2D),
             FETCH(tex2D<float4>(image, p.x, p.y), read_imagef(image, sampler, p.xy), AT(p.xy)))
FETCH_KERNEL(fetch_2d_array, TEXTURE(image2d_array_t, Sampler2DArray),
             FETCH(tex2DLayered<float4>(image, p.x, p.y, (int)p.z), read_imagef(image, sampler, p),
                   AT(p.xyz)))
FETCH_KERNEL(fetch_3d, TEXTURE(image3d_t, Sampler3D),
             FETCH(tex3D<float4>(image, p.x, p.y, p.z), read_imagef(image, sampler, p), AT(p.xyz)))

#if !defined(__OPENCL_VERSION__) && !defined(__SLANG__)
__device__ float4 to_floats(uint4 v) { return make_float4(v.x, v.y, v.z, v.w); }
#endif
FETCH_KERNEL(fetch_unsigned, TEXTURE(image2d_t, Sampler2D<uint4>),
             FETCH(to_floats(tex2D<uint4>(image, p.x, p.y)),
                   convert_float4(read_imageui(image, sampler, p.xy)), float4(AT(p.xy))))

#ifndef __OPENCL_VERSION__
FETCH_KERNEL(fetch_level, TEXTURE(, Sampler2D),
             FETCH(tex2DLod<float4>(image, p.x, p.y, p.w), , image.SampleLevel(p.xy, p.w)))
FETCH_KERNEL(fetch_cube, TEXTURE(, SamplerCube),
             FETCH(texCubemap<float4>(image, p.x, p.y, p.z), , AT(p.xyz)))
FETCH_KERNEL(fetch_cube_array, TEXTURE(, SamplerCubeArray),
             FETCH(texCubemapLayered<float4>(image, p.x, p.y, p.z, (int)p.w), , AT(p)))
FETCH_KERNEL(fetch_gather, TEXTURE(, Sampler2D),
             FETCH(tex2Dgather<float4>(image, p.x, p.y, 0), , image.GatherRed(p.xy)))
FETCH_KERNEL(fetch_surface, TEXTURE(, [format("rgba32ui")] RWTexture2D<uint4>),
             FETCH(surf2Dread<float4>(image, 16 * (int)p.x, (int)p.y), ,
                   asfloat(image.Load(int2(p.xy)))))
#endif
