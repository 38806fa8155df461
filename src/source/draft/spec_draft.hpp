#pragma once

#include <filesystem>
#include <string>

#include "model/user_kernel.hpp"

namespace textune {

/// A commented spec for the kernel's `file`, `options` and `entry`, which may be empty. Its paths
/// are relative to `folder`, or absolute if that is empty. Throws InputError for a kernel that no
/// spec could describe.
std::string draft_spec(UserKernel kernel, const std::filesystem::path& folder);

}  // namespace textune
