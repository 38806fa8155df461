// These names let one kernel source compile for every back end. This file needs no CUDA header.

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned int u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;

#define FUNCTION static __device__ __forceinline__
#define KERNEL extern "C" __global__
#define TABLE static __device__ const
#define MAX_THREADS(count) __launch_bounds__(count)
#define GLOBAL
#define SHARED __shared__
#define SHARED_ARRAY_PARAMETER(Type, name, count) Type* name
#define IN_CONSTANT
#define RESTRICT __restrict__
#define UNROLL _Pragma("unroll")
#define UNIT_LOAD(pointer) (*(pointer))
#define UNIT_STORE(pointer, value) (*(pointer) = (value))
#define READ_ONLY_LOAD(pointer) __ldg(pointer)
#define QUICK_DIVIDE(a, b) ((a)*textune_reciprocal(b))
#define GLOBAL_ELEMENT(Type, pointer, index) ((pointer) + (index))

FUNCTION int thread_x() { return threadIdx.x; }
FUNCTION int thread_y() { return threadIdx.y; }
FUNCTION int thread_z() { return threadIdx.z; }
FUNCTION int block_x() { return blockIdx.x; }
FUNCTION int block_y() { return blockIdx.y; }
FUNCTION int block_z() { return blockIdx.z; }
FUNCTION int block_width() { return blockDim.x; }
FUNCTION int block_height() { return blockDim.y; }
FUNCTION int block_depth() { return blockDim.z; }
FUNCTION int global_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
FUNCTION int global_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
FUNCTION int global_z() { return blockIdx.z * blockDim.z + threadIdx.z; }
FUNCTION void sync_threads() { __syncthreads(); }

FUNCTION int floor_to_int(float x) { return __float2int_rd(x); }
// The outer bytes convert in one instruction each, at a low rate. The inner two take two at the
// full rate, so that neither unit holds the other up.
FUNCTION float4 bytes_to_floats(u32 bytes) {
  return make_float4((float)(bytes & 255), (float)__byte_perm(bytes, 0, 0x4441),
                     (float)__byte_perm(bytes, 0, 0x4442), (float)(bytes >> 24));
}
FUNCTION float bits_to_float(u32 bits) { return __uint_as_float(bits); }
FUNCTION u32 float_to_bits(float x) { return __float_as_uint(x); }
#define bits_to_double(bits) __hiloint2double((int)((bits) >> 32), (int)(bits))
#define double_to_bits(x) ((u64)(u32)__double2hiint(x) << 32 | (u32)__double2loint(x))

// Unlike __fdividef, this spends no instructions on subnormal numbers, which it takes for 0.
FUNCTION float textune_reciprocal(float x) {
  float inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
  return inverse;
}

// The conversions are inline PTX, since cuda_fp16.h would need an include path at run time.
FUNCTION float half_to_float(u16 bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}

FUNCTION u16 float_to_half(float x) {
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
