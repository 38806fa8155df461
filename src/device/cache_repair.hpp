#pragma once

#include "model/device_info.hpp"

namespace textune {

/// PoCL loads what it finds in its cache unchecked, and so dies of a file that a full disk, a power
/// cut or a broken copy has cut short. This removes such files, which PoCL then compiles again, and
/// says whether there were any. It visits the whole cache, so call it only after a crash or a
/// failed build.
bool repair_runtime_cache(const DeviceInfo& device);

}  // namespace textune
