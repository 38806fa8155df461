#pragma once

#include "stand_in/driver/context.hpp"
#include "stand_in/shim/interface.h"

namespace stand_in {

/// Checks a launch and copies its parameters, as the driver does before it returns.
void enqueue_launch(Context& context, CUstream stream, const std::string& name,
                    const Kernel& kernel, Index grid, Index block, void** parameters);

}  // namespace stand_in
