#pragma once

#include "model/user_kernel.hpp"

namespace textune {

/// Keeps an OpenCL kernel to the block that its `reqd_work_group_size` asks for, which may depend
/// on the tunable parameters. Throws InputError if none of the spec's blocks is that one.
void keep_to_required_block(UserKernel& kernel);

}  // namespace textune
