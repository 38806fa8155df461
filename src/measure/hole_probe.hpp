#pragma once

#include "setup/device.hpp"
#include "setup/kernel_pool.hpp"

namespace textune {

/// Whether the device's hardware filter ignores a NaN whose weight is 0. It tries a small image of
/// its own, since a problem may ask for `skip_zero_weights` and have no NaN in its data to try.
bool filter_skips_zero_weights(Device& device, KernelPool& kernels);

}  // namespace textune
