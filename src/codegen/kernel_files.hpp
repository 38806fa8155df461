#pragma once

#include <string>
#include <string_view>

namespace textune {

/// A file under kernels/, such as "sampling/value.h". It is built into the program; a file of that
/// name under TEXTUNE_KERNEL_DIR takes its place.
std::string_view kernel_file(const std::string& path);

/// 16 hex digits over every kernel file and the generator's version.
std::string kernel_hash();

}  // namespace textune
