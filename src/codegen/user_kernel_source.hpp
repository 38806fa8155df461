#pragma once

#include <vector>

#include "codegen/kernel_source.hpp"

namespace textune {

inline constexpr std::array block_macros{"BLOCK_WIDTH", "BLOCK_HEIGHT", "BLOCK_DEPTH"};

/// What the macro CONSTANTS stands for in the kernel's list of parameters.
std::string constant_parameters(const Problem& problem, const Dialect& dialect);

/// The user's kernel, with its inputs' samplers ahead of it. It takes each input's parameters, then
/// the spec's arguments with the constants last. Throws InputError for a file that can't be read.
KernelSource user_kernel_source(const Problem& problem, const Variant& variant,
                                const std::vector<StoragePlan>& plans, const Dialect& dialect);

}  // namespace textune
