// These names let one kernel source compile for every back end. This file is Slang, for Vulkan.
// Pointers are buffer device addresses. device/vulkan_launch.slang says where a thread is.
// clang-format off

typedef uint8_t u8;
typedef int8_t i8;
typedef uint16_t u16;
typedef int16_t i16;
typedef uint u32;
typedef int i32;
typedef uint64_t u64;
typedef int64_t i64;

#define FUNCTION [ForceInline]
#define KERNEL TEXTUNE_KERNEL
// Slang would copy a const array at every look-up, which is slow to run and far slower to compile.
#define TABLE static
#define MAX_THREADS(count)
#define GLOBAL
#define SHARED static groupshared
#define SHARED_ARRAY_PARAMETER(Type, name, count) __ref Type name[count]
#define IN_CONSTANT
#define RESTRICT
#define UNROLL [unroll]
#define GLOBAL_ELEMENT(Type, pointer, index) ((pointer) + (index))
#define QUICK_DIVIDE(a, b) ((a) / (b))

// Slang takes a vector to be aligned only as its components are, and a GPU would then load those
// one by one.
FUNCTION T UNIT_LOAD<T>(T* pointer) { return loadAligned<sizeof(T)>(pointer); }
FUNCTION void UNIT_STORE<T>(T* pointer, T value) { storeAligned<sizeof(T)>(pointer, value); }
#define READ_ONLY_LOAD UNIT_LOAD

FUNCTION void operator+=<T>(inout T* pointer, int count) { pointer = pointer + count; }
FUNCTION void operator-=<T>(inout T* pointer, int count) { pointer = pointer - count; }

#define thread_x() ((int)textune_thread_id().x)
#define thread_y() ((int)textune_thread_id().y)
#define thread_z() ((int)textune_thread_id().z)
#define block_x() ((int)textune_block_id().x)
#define block_y() ((int)textune_block_id().y)
#define block_z() ((int)textune_block_id().z)
#define block_width() textune_block_size(0)
#define block_height() textune_block_size(1)
#define block_depth() textune_block_size(2)
#define global_x() ((int)textune_global_id().x)
#define global_y() ((int)textune_global_id().y)
#define global_z() ((int)textune_global_id().z)
#define sync_threads() GroupMemoryBarrierWithGroupSync()

// A quad is four threads that run together. Only a driver that needs them is asked for them.
#ifdef TEXTUNE_FETCHES_IN_QUADS
#define textune_fetches_in_quads true
#define textune_quad_corner() ((int)(WaveGetLaneIndex() & 3u))
#define textune_from_corner(x, corner) WaveReadLaneAt(x, (int)(WaveGetLaneIndex() & ~3u) + (corner))
#else
#define textune_fetches_in_quads false
#define textune_quad_corner() 0
#define textune_from_corner(x, corner) (x)
#endif

// Slang's own min and max are undefined for NaN, and the samplers count on these to keep a NaN out
// of an index. Its round may take a half either way.
#define TEXTUNE_C_FUNCTIONS(T, suffix)                                                         \
  FUNCTION T fmin##suffix(T a, T b) { return spirv_asm { result:$$T = OpExtInst glsl450 NMin $a $b }; } \
  FUNCTION T fmax##suffix(T a, T b) { return spirv_asm { result:$$T = OpExtInst glsl450 NMax $a $b }; } \
  FUNCTION T rint##suffix(T x) { return spirv_asm { result:$$T = OpExtInst glsl450 RoundEven $x }; }
TEXTUNE_C_FUNCTIONS(float, f)
TEXTUNE_C_FUNCTIONS(float, )
TEXTUNE_C_FUNCTIONS(double, )
#define fabs abs

#define acosf(x) acos((float)(x))
#define asinf(x) asin((float)(x))
#define atanf(x) atan((float)(x))
#define atan2f(a, b) atan2((float)(a), (float)(b))
#define ceilf(x) ceil((float)(x))
#define cosf(x) cos((float)(x))
#define exp2f(x) exp2((float)(x))
#define expf(x) exp((float)(x))
#define fabsf(x) abs((float)(x))
#define floorf(x) floor((float)(x))
#define fmaf(a, b, c) fma((float)(a), (float)(b), (float)(c))
#define fmodf(a, b) fmod((float)(a), (float)(b))
#define log2f(x) log2((float)(x))
#define logf(x) log((float)(x))
#define rsqrtf(x) rsqrt((float)(x))
#define sinf(x) sin((float)(x))
#define sqrtf(x) sqrt((float)(x))
#define tanf(x) tan((float)(x))
#define truncf(x) trunc((float)(x))

FUNCTION float copysignf(float size, float sign) {
  return asfloat((asuint(size) & 0x7fffffffu) | (asuint(sign) & 0x80000000u));
}

FUNCTION float roundf(float x) {
  const float whole = trunc(x);
  return abs(x - whole) >= 0.5f ? whole + copysignf(1.0f, x) : whole;
}

// Slang's pow is undefined for a base that is not positive, where C has an answer for a whole power.
FUNCTION float powf(float base, float power) {
  if (power == 0.0f) return 1.0f;
  if (base == 0.0f) return power > 0.0f ? 0.0f : asfloat(0x7f800000u);
  const float size = pow(abs(base), power);
  if (base > 0.0f) return size;
  if (power != trunc(power)) return asfloat(0x7fc00000u);
  return frac(0.5f * power) == 0.0f ? size : -size;
}

FUNCTION int floor_to_int(float x) { return (int)floor(x); }
FUNCTION float4 bytes_to_floats(u32 bytes) {
  return float4(uint4(bytes, bytes >> 8, bytes >> 16, bytes >> 24) & 255u);
}

#define bits_to_float(bits) asfloat((u32)(bits))
#define float_to_bits(x) asuint((float)(x))
#define bits_to_double(bits) bit_cast<double>((u64)(bits))
#define double_to_bits(x) bit_cast<u64>((double)(x))

// Slang's own conversion would need a device with 16-bit arithmetic.
FUNCTION float half_to_float(u16 bits) {
  const u32 word = bits;
  const float2 halves = spirv_asm { result:$$float2 = OpExtInst glsl450 UnpackHalf2x16 $word };
  return halves.x;
}

// Vulkan lets its own conversion round toward zero, so this one rounds to even by hand.
FUNCTION u16 float_to_half(float x) {
  const u32 sign = asuint(x) >> 16 & 0x8000u, size = asuint(x) & 0x7fffffffu;
  if (size > 0x7f800000u) return (u16)(sign | 0x7e00u);
  // Below 2^-14 a half is subnormal, and counts steps of 2^-24.
  if (size < 0x38800000u) return (u16)(sign | (u32)rintf(asfloat(size) * 16777216.0f));
  const u32 rounded = size + 0xfffu + (size >> 13 & 1u);
  return (u16)(sign | min((rounded - 0x38000000u) >> 13, 0x7c00u));
}
