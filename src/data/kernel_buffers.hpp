#pragma once

#include <cstdint>
#include <vector>

#include "model/problem.hpp"
#include "model/problem_data.hpp"

// The contents of the buffers that the user's kernel takes. All throw InputError.
namespace textune {

/// The buffer's elements, from its `count`, its contents or the output's size. It refuses contents
/// and an expected file of another size, and reads no more of a .npy file than its header.
std::int64_t buffer_elements(const Problem& problem, const KernelArgument& argument);

/// What an `in`, `inout` or `constant` argument holds before a launch.
Bytes initial_contents(const Problem& problem, const KernelArgument& argument);

}  // namespace textune
