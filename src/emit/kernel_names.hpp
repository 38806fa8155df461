#pragma once

#include <string>
#include <vector>

#include "emit/emission.hpp"

// An emitted header shares a source file with the user's macros and with other headers. These
// functions decide which names without the header's prefix it touches.
namespace textune {

/// The definitions that `code` names, and those that they need.
std::vector<Definition> needed_by(const std::vector<Definition>& definitions,
                                  std::string_view code);

/// CUDA code between lines that set aside the macros which could break it or that it defines, and
/// lines that bring them back.
std::string apart_from_macros(const std::string& code);

/// The prefixed macro for a side of the block, or for a parameter of the user's kernel.
std::string tuned_value_macro(std::string_view name);
/// Defines those macros for the variant that is compiled. It is empty for a pattern.
std::string tuned_values(const Emission& emission);

/// Of the names that the user's kernel is written with, those that need not be macros in CUDA.
std::string cuda_kernel_declarations(const Emission& emission);
/// The rest of those names, so that the kernel compiles after the header, unchanged.
std::string kernel_names(const Emission& emission);

}  // namespace textune
