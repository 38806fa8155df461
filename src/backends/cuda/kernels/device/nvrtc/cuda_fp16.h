// This stands for <cuda_fp16.h> where the toolkit's is not installed. It has the types, conversions
// and plain arithmetic. That goes through floats, which round to the same results.
#ifndef TEXTUNE_NVRTC_CUDA_FP16_H
#define TEXTUNE_NVRTC_CUDA_FP16_H

#define TEXTUNE_HALF __device__ __forceinline__

struct __half {
  unsigned short bits;

  __half() = default;
  TEXTUNE_HALF __half(float x) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
  TEXTUNE_HALF operator float() const {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
  }
};
struct __align__(4) __half2 {
  __half x, y;
};
typedef __half half;
typedef __half2 half2;

TEXTUNE_HALF half __float2half(float x) { return x; }
TEXTUNE_HALF half __float2half_rn(float x) { return x; }
TEXTUNE_HALF float __half2float(half x) { return x; }
TEXTUNE_HALF unsigned short __half_as_ushort(half x) { return x.bits; }
TEXTUNE_HALF short __half_as_short(half x) { return x.bits; }
TEXTUNE_HALF half __ushort_as_half(unsigned short bits) {
  half x;
  x.bits = bits;
  return x;
}
TEXTUNE_HALF half __short_as_half(short bits) { return __ushort_as_half(bits); }

TEXTUNE_HALF half2 make_half2(half x, half y) { return {x, y}; }
TEXTUNE_HALF half2 __halves2half2(half x, half y) { return {x, y}; }
TEXTUNE_HALF half2 __half2half2(half x) { return {x, x}; }
TEXTUNE_HALF half2 __floats2half2_rn(float x, float y) { return {x, y}; }
TEXTUNE_HALF half2 __float2half2_rn(float x) { return {x, x}; }
TEXTUNE_HALF half2 __float22half2_rn(float2 both) { return {both.x, both.y}; }
TEXTUNE_HALF float2 __half22float2(half2 both) { return make_float2(both.x, both.y); }
TEXTUNE_HALF half __low2half(half2 both) { return both.x; }
TEXTUNE_HALF half __high2half(half2 both) { return both.y; }
TEXTUNE_HALF float __low2float(half2 both) { return both.x; }
TEXTUNE_HALF float __high2float(half2 both) { return both.y; }

// clang-format off
#define TEXTUNE_HALF_OPERATOR(sign, name, name_of_pair)                                          \
  TEXTUNE_HALF half operator sign(half a, half b) { return (float)a sign (float)b; }             \
  TEXTUNE_HALF half2 operator sign(half2 a, half2 b) { return {a.x sign b.x, a.y sign b.y}; }    \
  TEXTUNE_HALF half& operator sign##=(half& a, half b) { return a = a sign b; }                  \
  TEXTUNE_HALF half2& operator sign##=(half2& a, half2 b) { return a = a sign b; }               \
  TEXTUNE_HALF half name(half a, half b) { return a sign b; }                                    \
  TEXTUNE_HALF half2 name_of_pair(half2 a, half2 b) { return a sign b; }
TEXTUNE_HALF_OPERATOR(+, __hadd, __hadd2)
TEXTUNE_HALF_OPERATOR(-, __hsub, __hsub2)
TEXTUNE_HALF_OPERATOR(*, __hmul, __hmul2)
TEXTUNE_HALF_OPERATOR(/, __hdiv, __h2div)
TEXTUNE_HALF half operator-(half x) { return -(float)x; }
// clang-format on

#undef TEXTUNE_HALF_OPERATOR
#undef TEXTUNE_HALF
#endif
