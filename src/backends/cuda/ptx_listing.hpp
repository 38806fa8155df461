#pragma once

#include <string>

namespace textune::cuda {

/// Leaves out of the PTX every kernel but `entry`, which is a C++ name, and every function that it
/// doesn't use. Throws CompileError if there is no such kernel.
std::string ptx_of_kernel(const std::string& ptx, const std::string& entry);

}  // namespace textune::cuda
