#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "model/user_kernel.hpp"

namespace textune {

/// A text that starts so is a blank, which the user has yet to fill in.
constexpr std::string_view blank_mark = "<FILL IN";

/// A commented spec for the kernel's `file`, `options` and `entry`, which may be empty. Its paths
/// are relative to `folder`. Throws InputError for a kernel that no spec could describe.
std::string draft_spec(const UserKernel& kernel, const std::filesystem::path& folder);

}  // namespace textune
