#pragma once

#include <span>
#include <vector>

#include "setup/kernel_pool.hpp"
#include "setup/staged_input.hpp"

namespace textune {

/// Runs a staged input's sampler on the device at each coordinate. All the coordinates must have
/// the same `level_from`.
std::vector<Texel> probe_sampler(const DeviceSource& source, KernelPool& kernels,
                                 const StagedInput& staged,
                                 std::span<const Coordinate> coordinates);

}  // namespace textune
