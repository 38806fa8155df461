#pragma once

#include "stand_in/driver/grid.hpp"

namespace stand_in {

/// Checks a launch and copies its parameters, as the driver does before it returns.
void enqueue_launch(Context& context, CUstream stream, const Kernel& kernel,
                    const LaunchShape& shape, void** parameters);

/// Checks a kernel's new attribute, and returns the dynamic shared memory that it then allows.
std::size_t allowed_shared_bytes(int attribute_name, int value);

}  // namespace stand_in
