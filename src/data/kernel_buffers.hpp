#pragma once

#include <cstdint>
#include <vector>

#include "model/problem.hpp"
#include "model/problem_data.hpp"

// The contents of the buffers that the user's kernel takes. Both functions throw InputError.
namespace textune {

/// Counts a buffer's elements from its `count`, or else its contents, or else the output's size. It
/// refuses contents or an `expected` file of another size, and reads only a .npy file's header.
std::int64_t buffer_elements(const Problem& problem, const KernelArgument& argument);

/// What an `in`, `inout` or `constant` argument holds before a launch.
Bytes initial_contents(const Problem& problem, const KernelArgument& argument);

}  // namespace textune
