#pragma once

#include <string>

namespace stand_in {

/// Turns what is left of CUDA in preprocessed source into C++, and keeps every line's number.
/// After each kernel NAME it adds `Kernel stand_in_kernel_NAME()`.
std::string rewrite_for_host(std::string source);

}  // namespace stand_in
