// Kernels for the back-end suite.
#ifdef __OPENCL_VERSION__
#define KERNEL __kernel void
#define GLOBAL __global
#define SHARED __local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((int)get_local_id(0))
#define INDEX(axis, name) ((int)get_global_id(axis))
#define TABLE_PARAMETER , __constant int* table
#define TEXTURE(type) __read_only type image, sampler_t sampler
#define FETCH(cuda, opencl) opencl
#else
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define THREAD ((int)threadIdx.x)
#define INDEX(axis, name) ((int)(blockIdx.name * blockDim.name + threadIdx.name))
#define TABLE_PARAMETER
#define TEXTURE(type) unsigned long long image
#define FETCH(cuda, opencl) cuda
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
#define FETCH_KERNEL(name, type, cuda, opencl)                              \
  KERNEL name(TEXTURE(type), GLOBAL const float4* at, GLOBAL float4* out) { \
    const float4 p = at[INDEX(0, x)];                                       \
    out[INDEX(0, x)] = FETCH(cuda, opencl);                                 \
  }

FETCH_KERNEL(fetch_linear, image1d_buffer_t, tex1Dfetch<float4>(image, (int)p.x),
             read_imagef(image, (int)p.x))
FETCH_KERNEL(fetch_1d, image1d_t, tex1D<float4>(image, p.x), read_imagef(image, sampler, p.x))
FETCH_KERNEL(fetch_1d_array, image1d_array_t, tex1DLayered<float4>(image, p.x, (int)p.z),
             read_imagef(image, sampler, p.xz))
FETCH_KERNEL(fetch_2d, image2d_t, tex2D<float4>(image, p.x, p.y), read_imagef(image, sampler, p.xy))
FETCH_KERNEL(fetch_2d_array, image2d_array_t, tex2DLayered<float4>(image, p.x, p.y, (int)p.z),
             read_imagef(image, sampler, p))
FETCH_KERNEL(fetch_3d, image3d_t, tex3D<float4>(image, p.x, p.y, p.z),
             read_imagef(image, sampler, p))

#ifdef __OPENCL_VERSION__
FETCH_KERNEL(fetch_unsigned, image2d_t, , convert_float4(read_imageui(image, sampler, p.xy)))
#else
__device__ float4 to_floats(uint4 v) { return make_float4(v.x, v.y, v.z, v.w); }
FETCH_KERNEL(fetch_unsigned, , to_floats(tex2D<uint4>(image, p.x, p.y)), )
FETCH_KERNEL(fetch_level, , tex2DLod<float4>(image, p.x, p.y, p.w), )
FETCH_KERNEL(fetch_cube, , texCubemap<float4>(image, p.x, p.y, p.z), )
FETCH_KERNEL(fetch_cube_array, , texCubemapLayered<float4>(image, p.x, p.y, p.z, (int)p.w), )
FETCH_KERNEL(fetch_gather, , tex2Dgather<float4>(image, p.x, p.y, 0), )
FETCH_KERNEL(fetch_surface, , surf2Dread<float4>(image, 16 * (int)p.x, (int)p.y), )
#endif
