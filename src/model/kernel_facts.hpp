#pragma once

#include <cstdint>
#include <optional>

namespace textune {

/// What the compiler made of one kernel. These are facts about code, and say nothing of its time.
/// Each is absent where the back end doesn't tell.
struct KernelFacts {
  std::optional<int> registers;  ///< How many registers each thread has.
  /// How many bytes of registers the code stores in local memory, for want of more registers.
  std::optional<std::int64_t> spill_bytes;
  /// Each thread's local memory, which holds its spills and the arrays that it indexes at run time.
  std::optional<std::int64_t> local_bytes;
  std::optional<std::int64_t> shared_bytes;  ///< Each block's shared memory, static and dynamic.
  /// The share of a multiprocessor's threads that the blocks of this launch can fill.
  std::optional<double> occupancy;
  std::optional<std::int64_t> instructions;  ///< The length of the machine code.
};

}  // namespace textune
