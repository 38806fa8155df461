#pragma once

#include <set>
#include <vector>

#include "codegen/kernel_source.hpp"

namespace textune {

inline constexpr std::array block_macros{"BLOCK_WIDTH", "BLOCK_HEIGHT", "BLOCK_DEPTH"};

/// The names in the text between each `template <` and its `>`.
std::set<std::string_view> template_parameters(std::string_view text);

/// The variant's parameters, and those of the block's macros that the kernel's `text` uses.
/// Variants that differ only in a block shape which the kernel never names so share one build.
ParameterValues named_macros(const UserKernel& kernel, const Variant& variant,
                             const std::string& text);
/// The kernel's text, with the definitions of those macros around it.
std::string with_variant_macros(const UserKernel& kernel, const Variant& variant,
                                const std::string& text);
/// The user's options, less those that only another back end's compiler knows.
std::vector<std::string> options_for(const UserKernel& kernel, const Dialect& dialect);

/// What the macro CONSTANTS stands for in the kernel's list of parameters.
std::string constant_parameters(const Problem& problem, const Dialect& dialect);

/// The user's kernel, with its inputs' samplers ahead of it. It takes each input's parameters, then
/// the spec's arguments with the constants last. Throws InputError for a file that can't be read.
KernelSource user_kernel_source(const Problem& problem, const Variant& variant,
                                const std::vector<StoragePlan>& plans, const Dialect& dialect);

}  // namespace textune
