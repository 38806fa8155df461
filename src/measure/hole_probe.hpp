#pragma once

#include "setup/device.hpp"
#include "setup/kernel_pool.hpp"

namespace textune {

/// Whether the device's hardware filter leaves out a NaN of weight 0. It tries a small image of its
/// own, for problems that ask for `skip_zero_weights` and whose data has no hole to try.
bool filter_skips_zero_weights(Device& device, KernelPool& kernels);

}  // namespace textune
