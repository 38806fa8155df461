// The functions and intrinsics of CUDA that users' kernels call, and textune's own don't.
#pragma once

#include "arithmetic.h"

// clang-format off
#ifndef STAND_IN_HOSTED
STAND_IN_UNARY(acosh) STAND_IN_UNARY(asinh) STAND_IN_UNARY(atanh) STAND_IN_UNARY(cosh)
STAND_IN_UNARY(sinh) STAND_IN_UNARY(erfc) STAND_IN_UNARY(exp10) STAND_IN_UNARY(expm1)
STAND_IN_UNARY(log1p) STAND_IN_UNARY(logb) STAND_IN_UNARY(lgamma) STAND_IN_UNARY(tgamma)
STAND_IN_UNARY(j0) STAND_IN_UNARY(j1)
STAND_IN_BINARY(fdim) STAND_IN_BINARY(nextafter) STAND_IN_BINARY(remainder)
extern "C" {
long lrint(double), lrintf(float), lround(double), lroundf(float), labs(long);
int ilogbf(float);
float remquof(float, float, int*);
long long llrint(double), llrintf(float), llround(double), llroundf(float), llabs(long long);
double frexp(double, int*), ldexp(double, int), modf(double, double*), scalbn(double, int), nan(const char*);
float frexpf(float, int*), modff(float, float*), scalbnf(float, int), nanf(const char*);
void sincos(double, double*, double*), sincosf(float, float*, float*), free(void*);
void *malloc(size_t), *memset(void*, int, size_t);
}
inline float frexp(float x, int* exponent) { return frexpf(x, exponent); }
inline float ldexp(float x, int exponent) { return ldexpf(x, exponent); }
inline float modf(float x, float* whole) { return modff(x, whole); }
inline bool signbit(double x) { return __builtin_signbit(x); }

inline long clock() { return clock64(); }

inline float pow(float x, int power) { return powf(x, power); }
template <class A, class B>
auto pow(A x, B power) -> decltype(double(x) + double(power)) { return pow(double(x), double(power)); }
#endif

#define __exp10f exp10f
#define __log10f log10f
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

// Each is a template, which gives way to the function that a recent C library has of that name.
#define STAND_IN_OF_X(name, result)                                          \
  template <class = void> float name##f(float x) { return result; }          \
  template <class = void> float name(float x) { return result; }             \
  template <class = void> double name(double x) { return result; }
namespace stand_in {
// The argument is reduced first, so that whole numbers give exact zeros.
inline double sine_of_half_turns(double x) {
  const double whole = rint(x), sine = sin((x - whole) * 3.14159265358979323846);
  return fmod(whole, 2.0) == 0 ? sine : -sine;
}
}  // namespace stand_in
STAND_IN_OF_X(sinpi, stand_in::sine_of_half_turns(x))
STAND_IN_OF_X(cospi, stand_in::sine_of_half_turns(x + 0.5))
STAND_IN_OF_X(rsqrt, 1 / sqrt(x))
STAND_IN_OF_X(rcbrt, 1 / cbrt(x))
STAND_IN_OF_X(normcdf, erfc(-x / sqrt(2.0)) / 2)
// Bisection is slow, but as exact as erf is.
inline double erfinv(double x) {
  if (!(fabs(x) < 1)) return fabs(x) == 1 ? x * __builtin_inf() : __builtin_nan("");
  double low = -6, high = 6;
  for (int step = 0; step < 100; ++step) (erf((low + high) / 2) < x ? low : high) = (low + high) / 2;
  return x == 0 ? x : high;
}
inline float erfinvf(float x) { return erfinv(x); }
inline float normf(int count, const float* parts) {
  double length = 0;
  for (int i = 0; i < count; ++i) length = hypot(length, double(parts[i]));
  return length;
}
template <class T> void sincospi(double x, T* sine, T* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincospif(float x, float* sine, float* cosine) { sincospi(x, sine, cosine); }
inline double norm4d(double x, double y, double z, double w) { return hypot(hypot(x, y), hypot(z, w)); }
inline double norm3d(double x, double y, double z) { return norm4d(x, y, z, 0); }
inline float norm4df(float x, float y, float z, float w) { return norm4d(x, y, z, w); }
inline float norm3df(float x, float y, float z) { return norm3d(x, y, z); }
inline float rnorm4df(float x, float y, float z, float w) { return 1 / norm4d(x, y, z, w); }
inline float rnorm3df(float x, float y, float z) { return 1 / norm3d(x, y, z); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline float fdividef(float x, float y) { return x / y; }
inline float __frsqrt_rn(float x) { return 1 / sqrt(double(x)); }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __fsub_rn(float x, float y) { return x - y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline double __dadd_rn(double x, double y) { return x + y; }
inline double __dsub_rn(double x, double y) { return x - y; }
inline double __dmul_rn(double x, double y) { return x * y; }
inline double __ddiv_rn(double x, double y) { return x / y; }
inline double __drcp_rn(double x) { return 1 / x; }
inline double __dsqrt_rn(double x) { return sqrt(x); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

// A directed rounding moves the nearest float by a step, if that lies on the wrong side.
#define STAND_IN_DIRECTED(mode, round, is_beyond, towards)                                        \
  inline float stand_in_##mode(long double x) {                                                   \
    const float near = x;                                                                         \
    return is_beyond ? nextafterf(near, towards) : near;                                          \
  }                                                                                               \
  inline float __int2float_##mode(int x) { return stand_in_##mode(x); }                           \
  inline float __uint2float_##mode(unsigned x) { return stand_in_##mode(x); }                     \
  inline float __ll2float_##mode(long long x) { return stand_in_##mode(x); }                      \
  inline float __ull2float_##mode(unsigned long long x) { return stand_in_##mode(x); }            \
  inline float __double2float_##mode(double x) { return stand_in_##mode(x); }                     \
  inline long long __double2ll_##mode(double x) {                                                 \
    return x >= 0x1p63 ? ~0ull >> 1 : stand_in::saturated(round(x), -0x1p63, 0x1p63);             \
  }                                                                                               \
  inline long long __float2ll_##mode(float x) { return __double2ll_##mode(x); }                   \
  inline unsigned long long __float2ull_##mode(float x) {                                         \
    return x >= 0x1p64 ? ~0ull : x > 0 ? (unsigned long long)round(x) : 0;                        \
  }
#define STAND_IN_DIRECTED_SUMS(mode)                                                              \
  inline float __fadd_##mode(float x, float y) { return stand_in_##mode((long double)x + y); }    \
  inline float __fsub_##mode(float x, float y) { return stand_in_##mode((long double)x - y); }    \
  inline float __fmul_##mode(float x, float y) { return stand_in_##mode((long double)x * y); }    \
  inline float __fdiv_##mode(float x, float y) { return stand_in_##mode((long double)x / y); }    \
  inline float __frcp_##mode(float x) { return __fdiv_##mode(1, x); }                             \
  inline float __fsqrt_##mode(float x) { return stand_in_##mode(sqrt(double(x))); }               \
  inline float __fmaf_##mode(float x, float y, float z) { return stand_in_##mode((long double)x * y + z); }
STAND_IN_DIRECTED(rn, rint, false, 0)
STAND_IN_DIRECTED(rd, floor, near > x, -__builtin_inff())
STAND_IN_DIRECTED(ru, ceil, near < x, __builtin_inff())
STAND_IN_DIRECTED(rz, trunc, x < 0 ? near < x : near > x, 0)
STAND_IN_DIRECTED_SUMS(rd) STAND_IN_DIRECTED_SUMS(ru) STAND_IN_DIRECTED_SUMS(rz)
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }

inline int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (unsigned __int128)x * y >> 64; }
inline unsigned __sad(int x, int y, unsigned sum) { return sum + (x < y ? y - x : x - y); }
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x < y ? y - x : x - y); }
inline int __hadd(int x, int y) { return ((long long)x + y) >> 1; }
inline int __rhadd(int x, int y) { return ((long long)x + y + 1) >> 1; }
inline unsigned __uhadd(unsigned x, unsigned y) { return (0ull + x + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return (1ull + x + y) >> 1; }
inline unsigned umin(unsigned x, unsigned y) { return x < y ? x : y; }
inline unsigned umax(unsigned x, unsigned y) { return x < y ? y : x; }
inline long long llmin(long long x, long long y) { return x < y ? x : y; }
inline long long llmax(long long x, long long y) { return x < y ? y : x; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return ((0ull + high) << 32 | low) << (by & 31) >> 32; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return ((0ull + high) << 32 | low) >> (by & 31); }

// The SIMD intrinsics work on each byte or half of a word. `most` is such a part's largest value.
#define STAND_IN_PARTS(name, bits, Part, combine, result)             \
  inline unsigned name(unsigned x, unsigned y) {                      \
    unsigned word = 0;                                                \
    for (int at = 0, most = (1 << bits) - 1; at < 32; at += bits) {   \
      const int a = (Part)(x >> at), b = (Part)(y >> at);             \
      word += unsigned((result) & most) << (combine ? at : 0);        \
    }                                                                 \
    return word;                                                      \
  }
#define STAND_IN_SIMD(name, sign, packs, result)                      \
  STAND_IN_PARTS(name##4, 8, sign char, packs, result)                \
  STAND_IN_PARTS(name##2, 16, sign short, packs, result)
STAND_IN_SIMD(__vadd, unsigned, true, a + b)
STAND_IN_SIMD(__vsub, unsigned, true, a - b)
STAND_IN_SIMD(__vaddus, unsigned, true, a + b > most ? most : a + b)
STAND_IN_SIMD(__vsubus, unsigned, true, a < b ? 0 : a - b)
STAND_IN_SIMD(__vavgu, unsigned, true, (a + b + 1) / 2)
STAND_IN_SIMD(__vhaddu, unsigned, true, (a + b) / 2)
STAND_IN_SIMD(__vminu, unsigned, true, a < b ? a : b)
STAND_IN_SIMD(__vmaxu, unsigned, true, a < b ? b : a)
STAND_IN_SIMD(__vmins, signed, true, a < b ? a : b)
STAND_IN_SIMD(__vmaxs, signed, true, a < b ? b : a)
STAND_IN_SIMD(__vcmpeq, unsigned, true, -(a == b))
STAND_IN_SIMD(__vcmpgtu, unsigned, true, -(a > b))
STAND_IN_SIMD(__vcmpltu, unsigned, true, -(a < b))
STAND_IN_SIMD(__vabsdiffu, unsigned, true, a < b ? b - a : a - b)
STAND_IN_SIMD(__vabsdiffs, signed, true, a < b ? b - a : a - b)
STAND_IN_SIMD(__vsadu, unsigned, false, a < b ? b - a : a - b)
STAND_IN_SIMD(__vsads, signed, false, a < b ? b - a : a - b)
inline unsigned stand_in_add_byte_differences(unsigned x, unsigned y, unsigned sum) { return __vsadu4(x, y) + sum; }
inline int __dp4a(int x, int y, int sum) {
  for (int at = 0; at < 32; at += 8) sum += (signed char)(x >> at) * (signed char)(y >> at);
  return sum;
}
inline unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
  for (int at = 0; at < 32; at += 8) sum += (x >> at & 255) * (y >> at & 255);
  return sum;
}

STAND_IN_ATOMIC(Sub, old - value)
STAND_IN_ATOMIC(And, old & value)
STAND_IN_ATOMIC(Xor, old ^ value)
STAND_IN_ATOMIC(Inc, old >= value ? 0 : old + 1)
STAND_IN_ATOMIC(Dec, old == 0 || old > value ? value : old - 1)
STAND_IN_ATOMIC(Add_block, old + value)
STAND_IN_ATOMIC(Add_system, old + value)
template <class T, class U, class V>
T atomicCAS(T* address, U expected, V value) {
  return *address == T(expected) ? atomicExch(address, value) : *address;
}

#define STAND_IN_LOAD(name) template <class T> T name(const T* address) { return *address; }
#define STAND_IN_STORE(name) template <class T, class U> void name(T* address, U value) { *address = value; }
STAND_IN_LOAD(__ldca) STAND_IN_LOAD(__ldcg) STAND_IN_LOAD(__ldcs) STAND_IN_LOAD(__ldcv) STAND_IN_LOAD(__ldlu)
STAND_IN_STORE(__stcg) STAND_IN_STORE(__stcs) STAND_IN_STORE(__stwb) STAND_IN_STORE(__stwt)
inline void __threadfence_block() {}
inline void __threadfence_system() {}
inline void __nanosleep(unsigned) {}
#define __builtin_assume(holds) ((void)0)
// clang-format on
