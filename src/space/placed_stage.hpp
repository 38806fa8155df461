#pragma once

#include "space/storage_plan.hpp"

namespace textune {

/// The input and its plan as the set-up code takes them, with every level placed at the problem's
/// own sizes. It has no buffers or kernels yet.
host::textune_stage placed_stage(const Input& input, const StoragePlan& plan);

}  // namespace textune
