#pragma once

#include <optional>

#include "stand_in/driver/context.hpp"
#include "stand_in/shim/interface.h"

namespace stand_in {

struct LaunchShape {
  Index grid, block;
  std::size_t shared_bytes = 0;  ///< This is the dynamic shared memory.
  /// The most of that memory that the kernel may have, if it has asked for a limit of its own.
  std::optional<std::size_t> allowed_shared_bytes;
};

/// Runs every thread, one at a time. Throws a Failure where the GPU would fault.
void run_grid(const Context& context, const Kernel& kernel, const LaunchShape& shape,
              void** parameters);

}  // namespace stand_in
