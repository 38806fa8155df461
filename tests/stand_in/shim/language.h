// CUDA C++'s keywords, built-in variables and vector types, for the host's compiler.
// __global__, __launch_bounds__, __shared__ and __constant__ are left to nvrtc/rewrite.cpp.
#pragma once

#include "interface.h"

// A whole program gets these, and the vector types, from the toolkit.
#ifndef STAND_IN_HOSTED
#define __device__
#define __host__
#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

typedef unsigned long size_t;
typedef long ptrdiff_t;
#endif

extern "C" {
__attribute__((weak)) stand_in::Machine* stand_in_machine;
}

#define threadIdx (stand_in_machine->thread)
#define blockIdx (stand_in_machine->block)
#define blockDim (stand_in_machine->block_size)
#define gridDim (stand_in_machine->grid_size)
constexpr int warpSize = 32;

inline void __syncthreads() { stand_in_machine->barrier(); }
inline void __threadfence() {}
inline void __trap() { __builtin_trap(); }
inline long long clock64() { return stand_in_machine->clock(); }

#ifndef STAND_IN_HOSTED
// clang-format off
#define STAND_IN_VECTORS(name, T)                                                            \
  struct name##1 { T x; };                                                                   \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                         \
  struct name##3 { T x, y, z; };                                                             \
  struct alignas(sizeof(T) == 8 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; };             \
  inline name##1 make_##name##1(T x) { return {x}; }                                         \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                                 \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                         \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
STAND_IN_VECTORS(char, signed char);
STAND_IN_VECTORS(uchar, unsigned char);
STAND_IN_VECTORS(short, short);
STAND_IN_VECTORS(ushort, unsigned short);
STAND_IN_VECTORS(int, int);
STAND_IN_VECTORS(uint, unsigned);
STAND_IN_VECTORS(longlong, long long);
STAND_IN_VECTORS(ulonglong, unsigned long long);
STAND_IN_VECTORS(float, float);
STAND_IN_VECTORS(double, double);
#endif

namespace stand_in {

template <class To, class From>
To bits_as(const From& from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

inline bool claim_shared(const volatile void* array, unsigned long size) {
  if (stand_in_machine) stand_in_machine->claim_shared(const_cast<void*>(array), size);
  return true;
}

template <class T>
constexpr bool is_pointer = false;
template <class T>
constexpr bool is_pointer<T*> = true;

template <class... Parameter>
struct Unpacker {
  template <unsigned... position>
  static void run(void (*function)(), void** parameters) {
    if constexpr (sizeof...(position) < sizeof...(Parameter)) {
      run<position..., sizeof...(position)>(function, parameters);
    } else {
      reinterpret_cast<void (*)(Parameter...)>(function)(
          *static_cast<Parameter*>(parameters[position])...);
    }
  }
};

template <class... Parameter>
Kernel describe(void (*function)(Parameter...), int max_threads = 1024, int /*min_blocks*/ = 0) {
  return {&Unpacker<Parameter...>::template run<>,
          reinterpret_cast<void (*)()>(function),
          max_threads,
          sizeof...(Parameter),
          {sizeof(Parameter)...},
          {is_pointer<Parameter>...}};
}

}  // namespace stand_in
