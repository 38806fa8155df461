#pragma once

#include <string>

namespace stand_in {

/// Turns what is left of CUDA in preprocessed source into C++, and keeps every line's number.
/// In a library each kernel NAME gains `Kernel stand_in_kernel_NAME()`; a whole program registers
/// its kernels with the runtime as it starts.
std::string rewrite_for_host(std::string source, bool whole_program);

}  // namespace stand_in
