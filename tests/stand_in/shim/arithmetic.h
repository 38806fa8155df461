// CUDA's mathematical functions, conversions, loads and atomics.
#pragma once

#include "language.h"

// A host program that has the standard headers gets the C library's functions from them.
#ifndef STAND_IN_HOSTED
// clang-format off
#define STAND_IN_UNARY(name)                                   \
  extern "C" double name(double) noexcept;                     \
  extern "C" float name##f(float) noexcept;                    \
  inline float name(float x) { return name##f(x); }
#define STAND_IN_BINARY(name)                                  \
  extern "C" double name(double, double) noexcept;             \
  extern "C" float name##f(float, float) noexcept;             \
  inline float name(float x, float y) { return name##f(x, y); }
STAND_IN_UNARY(acos) STAND_IN_UNARY(asin) STAND_IN_UNARY(atan) STAND_IN_UNARY(cbrt)
STAND_IN_UNARY(ceil) STAND_IN_UNARY(cos) STAND_IN_UNARY(erf) STAND_IN_UNARY(exp)
STAND_IN_UNARY(exp2) STAND_IN_UNARY(fabs) STAND_IN_UNARY(floor) STAND_IN_UNARY(log)
STAND_IN_UNARY(log10) STAND_IN_UNARY(log2) STAND_IN_UNARY(nearbyint) STAND_IN_UNARY(rint)
STAND_IN_UNARY(round) STAND_IN_UNARY(sin) STAND_IN_UNARY(sqrt) STAND_IN_UNARY(tan)
STAND_IN_UNARY(tanh) STAND_IN_UNARY(trunc)
STAND_IN_BINARY(atan2) STAND_IN_BINARY(copysign) STAND_IN_BINARY(fmax) STAND_IN_BINARY(fmin)
STAND_IN_BINARY(fmod) STAND_IN_BINARY(hypot) STAND_IN_BINARY(pow)
extern "C" double fma(double, double, double) noexcept;
// clang-format on
extern "C" float fmaf(float, float, float) noexcept;
extern "C" float ldexpf(float, int) noexcept;
extern "C" void* memcpy(void*, const void*, size_t) noexcept;
extern "C" int printf(const char*, ...);
inline float fma(float x, float y, float z) { return fmaf(x, y, z); }
inline bool isnan(double x) { return __builtin_isnan(x); }
inline bool isinf(double x) { return __builtin_isinf(x); }
inline bool isfinite(double x) { return __builtin_isfinite(x); }
template <class T>
T abs(T x) {
  return x < 0 ? -x : x;
}
#endif

template <class A, class B>
auto min(A a, B b) -> decltype(a + b) {
  return b < a || a != a ? b : a;
}
template <class A, class B>
auto max(A a, B b) -> decltype(a + b) {
  return b > a || a != a ? b : a;
}

inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __fdividef(float x, float y) { return x / y; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fadd_rn(float x, float y) { return x + y; }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
inline unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
inline int __mulhi(int x, int y) { return (long long)x * y >> 32; }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }

namespace stand_in {
// As on the GPU, conversions saturate and NaN gives 0.
inline long long saturated(double whole, double lowest, double highest) {
  return whole != whole ? 0 : (long long)min(max(whole, lowest), highest);
}
}  // namespace stand_in
#define STAND_IN_ROUNDING(mode, round)                                      \
  inline int __double2int_##mode(double x) {                                \
    return stand_in::saturated(round(x), -0x1p31, 0x1p31 - 1);              \
  }                                                                         \
  inline int __float2int_##mode(float x) { return __double2int_##mode(x); } \
  inline unsigned __double2uint_##mode(double x) {                          \
    return stand_in::saturated(round(x), 0, 0x1p32 - 1);                    \
  }                                                                         \
  inline unsigned __float2uint_##mode(float x) { return __double2uint_##mode(x); }
STAND_IN_ROUNDING(rd, floor)
STAND_IN_ROUNDING(rn, rint)
STAND_IN_ROUNDING(ru, ceil)
STAND_IN_ROUNDING(rz, trunc)

inline unsigned __float_as_uint(float x) { return stand_in::bits_as<unsigned>(x); }
inline int __float_as_int(float x) { return stand_in::bits_as<int>(x); }
inline float __uint_as_float(unsigned x) { return stand_in::bits_as<float>(x); }
inline float __int_as_float(int x) { return stand_in::bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return stand_in::bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return stand_in::bits_as<double>(x); }
inline int __double2hiint(double x) { return stand_in::bits_as<int2>(x).y; }
inline int __double2loint(double x) { return stand_in::bits_as<int2>(x).x; }
inline double __hiloint2double(int high, int low) {
  return stand_in::bits_as<double>(int2{low, high});
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
  unsigned bytes = 0;
  for (int i = 0; i < 4; ++i)
    bytes |= (((0ull + high) << 32 | low) >> 8 * (choice >> 4 * i & 7) & 255) << 8 * i;
  return bytes;
}

inline float stand_in_reciprocal(float x) { return 1 / x; }
inline float stand_in_half_to_float(unsigned short bits) {
  return stand_in_machine->half_to_float(bits);
}
inline unsigned short stand_in_float_to_half(float x) { return stand_in_machine->float_to_half(x); }

template <class T>
T __ldg(const T* address) {
  return *address;
}

// One thread runs at a time, so these need no locks.
#define STAND_IN_ATOMIC(name, result)      \
  template <class T, class U>              \
  T atomic##name(T* address, U given) {    \
    const T old = *address, value = given; \
    *address = result;                     \
    return old;                            \
  }
STAND_IN_ATOMIC(Add, old + value)
STAND_IN_ATOMIC(Exch, value)
STAND_IN_ATOMIC(Max, max(old, value))
STAND_IN_ATOMIC(Min, min(old, value))
STAND_IN_ATOMIC(Or, old | value)
