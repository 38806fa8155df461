// This stands for <cooperative_groups.h> where the toolkit's is not installed. It has the thread
// block, and its tiles of up to a warp.
#ifndef TEXTUNE_NVRTC_COOPERATIVE_GROUPS_H
#define TEXTUNE_NVRTC_COOPERATIVE_GROUPS_H

namespace cooperative_groups {

struct thread_block {
  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned size() { return num_threads(); }
  __device__ static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 dim_threads() { return blockDim; }
  __device__ static dim3 group_dim() { return blockDim; }
};

template <unsigned count, class Parent = void>
class thread_block_tile {
  static_assert(count <= 32 && (count & (count - 1)) == 0, "a tile is a power of two, up to 32");
  __device__ static unsigned first_lane() {
    return thread_block::thread_rank() % 32 / count * count;
  }
  __device__ static unsigned lanes() { return ~0u >> (32 - count) << first_lane(); }

 public:
  __device__ static void sync() { __syncwarp(lanes()); }
  __device__ static constexpr unsigned num_threads() { return count; }
  __device__ static constexpr unsigned size() { return count; }
  __device__ static unsigned thread_rank() { return thread_block::thread_rank() % count; }
  __device__ static unsigned meta_group_rank() { return thread_block::thread_rank() / count; }
  __device__ static unsigned meta_group_size() {
    return (thread_block::size() + count - 1) / count;
  }
  __device__ static int any(int holds) { return __any_sync(lanes(), holds); }
  __device__ static int all(int holds) { return __all_sync(lanes(), holds); }
  __device__ static unsigned ballot(int holds) {
    return (__ballot_sync(lanes(), holds) & lanes()) >> first_lane();
  }
  // clang-format off
#define TEXTUNE_SHUFFLE(name)                                  \
  template <class T> __device__ static T name(T value, int lane) { \
    return __##name##_sync(lanes(), value, lane, count);       \
  }
  TEXTUNE_SHUFFLE(shfl) TEXTUNE_SHUFFLE(shfl_up) TEXTUNE_SHUFFLE(shfl_down) TEXTUNE_SHUFFLE(shfl_xor)
#undef TEXTUNE_SHUFFLE
};
// clang-format on

__device__ inline thread_block this_thread_block() { return {}; }

template <unsigned count>
__device__ thread_block_tile<count> tiled_partition(const thread_block&) {
  return {};
}

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups

#endif
