#pragma once

#include <span>
#include <vector>

#include "setup/kernel_pool.hpp"
#include "setup/staged_input.hpp"

namespace textune {

/// What a staged input's sampler returns at each coordinate. All take their level the same way.
std::vector<Texel> probe_sampler(const DeviceSource& source, KernelPool& kernels,
                                 const StagedInput& staged,
                                 std::span<const Coordinate> coordinates);

}  // namespace textune
