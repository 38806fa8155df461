// These names let one kernel source compile for every back end. This file needs OpenCL C 1.2.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef uchar u8;
typedef char i8;
typedef ushort u16;
typedef short i16;
typedef uint u32;
typedef int i32;
typedef ulong u64;
typedef long i64;

#define FUNCTION static inline __attribute__((always_inline))
#define KERNEL __kernel
#define TABLE __constant
#define MAX_THREADS(count)
#define GLOBAL __global
#define SHARED __local
#define SHARED_ARRAY_PARAMETER(Type, name, count) __local Type* name
#define IN_CONSTANT __constant
#define RESTRICT restrict
#define UNROLL _Pragma("unroll")
#define UNIT_LOAD(pointer) (*(pointer))
#define UNIT_STORE(pointer, value) (*(pointer) = (value))
#define READ_ONLY_LOAD(pointer) (*(pointer))
#define QUICK_DIVIDE(a, b) ((a) / (b))

#define thread_x() ((int)get_local_id(0))
#define thread_y() ((int)get_local_id(1))
#define thread_z() ((int)get_local_id(2))
#define block_x() ((int)get_group_id(0))
#define block_y() ((int)get_group_id(1))
#define block_z() ((int)get_group_id(2))
#define block_width() ((int)get_local_size(0))
#define block_height() ((int)get_local_size(1))
#define block_depth() ((int)get_local_size(2))
#define global_x() ((int)get_global_id(0))
#define global_y() ((int)get_global_id(1))
#define global_z() ((int)get_global_id(2))
#define sync_threads() barrier(CLK_LOCAL_MEM_FENCE)

#define acosf acos
#define asinf asin
#define atanf atan
#define cosf cos
#define exp2f exp2
#define expf exp
#define fabsf fabs
#define log2f log2
#define logf log
#define roundf round
#define rsqrtf rsqrt
#define sinf sin
#define sqrtf sqrt
#define tanf tan
#define truncf trunc
// OpenCL finds no overload for a double beside a float, which C converts.
#define atan2f(a, b) atan2((float)(a), (float)(b))
#define copysignf(a, b) copysign((float)(a), (float)(b))
#define fmodf(a, b) fmod((float)(a), (float)(b))
#define powf(a, b) pow((float)(a), (float)(b))

#if defined(__clang__) && (defined(__FMA__) || defined(__aarch64__))
// On a CPU these are single instructions, where the runtime's library has whole routines.
#define ceilf __builtin_ceilf
#define floorf __builtin_floorf
#define fmaf __builtin_fmaf
#define fmaxf __builtin_fmaxf
#define fminf __builtin_fminf
#define rintf __builtin_rintf
// An address made as an integer keeps the compiler from vectorising across one fetch's taps,
// which would rule out the far better vectorising across work-items.
#define GLOBAL_ELEMENT(Type, pointer, index) \
  ((GLOBAL const Type*)((size_t)(pointer) + (index) * sizeof(Type)))
#else
#define ceilf ceil
#define floorf floor
#define fmaf(a, b, c) fma((float)(a), (float)(b), (float)(c))
#define fmaxf(a, b) fmax((float)(a), (float)(b))
#define fminf(a, b) fmin((float)(a), (float)(b))
#define rintf rint
#define GLOBAL_ELEMENT(Type, pointer, index) ((pointer) + (index))
#endif

FUNCTION int floor_to_int(float x) { return (int)floorf(x); }
FUNCTION float4 bytes_to_floats(u32 bytes) { return convert_float4(as_uchar4(bytes)); }

#define bits_to_float(bits) as_float((u32)(bits))
#define float_to_bits(x) as_uint(x)
#define bits_to_double(bits) as_double((u64)(bits))
#define double_to_bits(x) as_ulong(x)

FUNCTION float half_to_float(u16 bits) { return vload_half(0, (const half*)&bits); }

FUNCTION u16 float_to_half(float x) {
  u16 bits;
  vstore_half_rte(x, 0, (half*)&bits);
  return bits;
}
