// CUDA C++'s keywords, built-in variables and vector types, for the host's compiler.
// __global__, __device__, __launch_bounds__, __shared__ and __constant__ are left to
// nvrtc/rewrite.cpp.
#pragma once

#include "interface.h"

// A whole program gets these, and the vector types, from the toolkit.
#ifndef STAND_IN_HOSTED
#define __host__
#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

typedef unsigned long size_t;
typedef long ptrdiff_t;
#endif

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
#ifdef STAND_IN_INTRINSICS
STAND_IN_VECTORS(long, long);
STAND_IN_VECTORS(ulong, unsigned long);
#endif

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
#endif

extern "C" {
__attribute__((weak, used, retain)) stand_in::Machine* stand_in_machine;
}

// These are variables and not macros, since host code often has its own `blockDim`.
static uint3 threadIdx, blockIdx;
static dim3 blockDim, gridDim;
constexpr int warpSize = 32;

namespace stand_in {

static void* dynamic_shared;

/// Sets the built-in variables, whenever a thread starts or goes on after waiting.
inline void enter_thread() {
  __builtin_memcpy(&threadIdx, &stand_in_machine->thread, sizeof(Index));
  __builtin_memcpy(&blockIdx, &stand_in_machine->block, sizeof(Index));
  __builtin_memcpy(&blockDim, &stand_in_machine->block_size, sizeof(Index));
  __builtin_memcpy(&gridDim, &stand_in_machine->grid_size, sizeof(Index));
  dynamic_shared = stand_in_machine->dynamic_shared;
}

}  // namespace stand_in

inline int __syncthreads_count(int holds) {
  const int count = stand_in_machine->barrier(holds);
  stand_in::enter_thread();
  return count;
}
inline void __syncthreads() { __syncthreads_count(0); }
inline void __threadfence() {}
inline void __trap() { __builtin_trap(); }
inline long long clock64() { return stand_in_machine->clock(); }

namespace stand_in {

template <class To, class From>
To bits_as(const From& from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

inline bool claim_shared(const volatile void* array, unsigned long size) {
  if (stand_in_machine && stand_in_machine->is_running)
    stand_in_machine->claim_shared(const_cast<void*>(array), size);
  return true;
}

template <class T>
constexpr bool is_pointer = false;
template <class T>
constexpr bool is_pointer<T*> = true;

// In a template, GCC keeps `restrict` in a function's type. Deduction by value drops it.
template <class T>
T by_value(T);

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
constexpr Kernel describe(void (*)(Parameter...), const char* name, int max_threads = 1024,
                          int /*min_blocks*/ = 0, int /*max_cluster*/ = 0) {
  return {&Unpacker<Parameter...>::template run<>,
          nullptr,
          name,
          max_threads,
          sizeof...(Parameter),
          {sizeof(Parameter)...},
          {is_pointer<Parameter>...}};
}

}  // namespace stand_in
