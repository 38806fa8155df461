// The functions by which the threads of a warp or a block exchange values.
#pragma once

#include "language.h"

namespace stand_in {

inline int own_lane() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize;
}

struct Lanes {
  unsigned present;
  unsigned long long value[warpSize];
};

template <class T>
Lanes exchange(unsigned mask, T value) {
  static_assert(sizeof(T) <= 8, "lanes exchange up to 8 bytes");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  Lanes lanes;
  lanes.present = stand_in_machine->warp(mask, bits, lanes.value);
  enter_thread();
  return lanes;
}

// CUDA leaves the value of an absent lane undefined. Here all its bits are set, which is a NaN.
template <class T>
T shuffle(unsigned mask, T value, int from) {
  const Lanes lanes = exchange(mask, value);
  return bits_as<T>(lanes.present >> from & 1 ? lanes.value[from] : ~0ull);
}

template <class T, class Combine>
T reduce(unsigned mask, T value, Combine combine) {
  const Lanes lanes = exchange(mask, value);
  for (int lane = 0; lane < warpSize; ++lane) {
    if (lane != own_lane() && lanes.present >> lane & 1)
      value = combine(value, bits_as<T>(lanes.value[lane]));
  }
  return value;
}

}  // namespace stand_in

inline void __syncwarp(unsigned mask = ~0u) { stand_in::exchange(mask, 0); }
inline unsigned __activemask() { return stand_in::exchange(0, 0).present; }

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  const stand_in::Lanes lanes = stand_in::exchange(mask, value);
  unsigned same = 0;
  for (int lane = 0; lane < warpSize; ++lane)
    same |= unsigned(lanes.value[lane] == lanes.value[stand_in::own_lane()]) << lane;
  return same & lanes.present;
}

inline unsigned __ballot_sync(unsigned mask, int holds) {
  const stand_in::Lanes lanes = stand_in::exchange(mask, holds);
  unsigned votes = 0;
  for (int lane = 0; lane < warpSize; ++lane) votes |= unsigned(lanes.value[lane] != 0) << lane;
  return votes;
}
inline int __any_sync(unsigned mask, int holds) { return __ballot_sync(mask, holds) != 0; }
inline int __all_sync(unsigned mask, int holds) { return __ballot_sync(mask, !holds) == 0; }

// `first` is the lowest lane of the caller's group of `width`.
#define STAND_IN_SHUFFLE(name, from)                              \
  template <class T>                                              \
  T name(unsigned mask, T value, int by, int width = warpSize) {  \
    const int lane = stand_in::own_lane(), first = lane & -width; \
    return stand_in::shuffle(mask, value, from);                  \
  }
STAND_IN_SHUFFLE(__shfl_sync, first + (by & (width - 1)))
STAND_IN_SHUFFLE(__shfl_up_sync, lane - by < first ? lane : lane - by)
STAND_IN_SHUFFLE(__shfl_down_sync, lane + by >= first + width ? lane : lane + by)
STAND_IN_SHUFFLE(__shfl_xor_sync, (lane ^ by) >= first + width ? lane : lane ^ by)

#define STAND_IN_REDUCTION(name, result)                                   \
  template <class T>                                                       \
  T __reduce_##name##_sync(unsigned mask, T value) {                       \
    return stand_in::reduce(mask, value, [](T a, T b) { return result; }); \
  }
STAND_IN_REDUCTION(add, a + b)
STAND_IN_REDUCTION(min, a < b ? a : b)
STAND_IN_REDUCTION(max, a < b ? b : a)
STAND_IN_REDUCTION(and, (a & b))
STAND_IN_REDUCTION(or, a | b)
STAND_IN_REDUCTION(xor, a ^ b)

inline int __syncthreads_or(int holds) { return __syncthreads_count(holds) != 0; }
inline int __syncthreads_and(int holds) { return __syncthreads_count(!holds) == 0; }
