#pragma once

#include "setup/device.hpp"
#include "setup/kernel_pool.hpp"

namespace textune {

/// How far the texture unit's palettes of a format from BC1 to BC5 are from the exact ones, for any
/// block. It is never more than the format allows, so a device that is further off is judged wrong.
double palette_error(Device& device, KernelPool& kernels, Format format);

}  // namespace textune
