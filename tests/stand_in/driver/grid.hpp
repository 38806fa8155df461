#pragma once

#include "stand_in/driver/context.hpp"
#include "stand_in/shim/interface.h"

namespace stand_in {

/// Runs every thread, one at a time. Throws a Failure where the GPU would fault.
void run_grid(const Context& context, const Kernel& kernel, Index grid, Index block,
              void** parameters);

}  // namespace stand_in
