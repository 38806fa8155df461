#pragma once

#include <optional>
#include <string>

#include "model/error.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

// How the user's kernel is launched. Its expressions may name the output's `width`, `height` and
// `depth`, and an input's sides as `NAME.width` and so on. Except in a buffer's count, they may
// also name the kernel's parameters, `block_width`, `block_height`, `block_depth` and
// `block_threads`.
namespace textune {

/// Throws InputError for an expression that names something unknown or gives an impossible size.
void check_kernel(const Problem& problem);

/// Whether the name is built in, as `width` is, so that a user's parameter can't have it.
bool is_launch_quantity(const std::string& name);

/// Evaluates one of the kernel's expressions. `variant` may be null for a buffer's count.
double evaluate_for_launch(const std::string& expression, const Problem& problem,
                           const Variant* variant);

/// Refuses a variant that breaks the user's list of blocks or constraints, or that gives an
/// impossible thread count or scalar. It never refuses a built-in pattern.
std::optional<Refusal> kernel_refusal(const Problem& problem, const Variant& variant);

/// The size of the grid, in blocks. The variant must be one that `kernel_refusal` allows.
Extent kernel_grid(const Problem& problem, const Variant& variant);
/// The size of CUDA's dynamic shared memory, for such a variant.
std::int64_t dynamic_shared_bytes(const Problem& problem, const Variant& variant);
/// The size of an argument of kind `local`, for such a variant.
std::int64_t local_bytes(const KernelArgument& argument, const Problem& problem,
                         const Variant& variant);

/// The width, height and slices of an argument of kind `surface`.
Extent surface_box(const Problem& problem, const KernelArgument& argument);

}  // namespace textune
