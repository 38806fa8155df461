#pragma once

#include <string>
#include <string_view>

namespace textune {

/// The text of a file under kernels/, such as "sampling/value.h". The files are built into the
/// program, but one of the same name under TEXTUNE_KERNEL_DIR takes precedence.
std::string_view kernel_file(const std::string& path);

/// A hash, in 16 hex digits, of textune's version and of every file that `kernel_file` serves.
std::string kernel_hash();

}  // namespace textune
