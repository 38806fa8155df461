#pragma once

#include <optional>
#include <string>

#include "model/error.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

// How the user's kernel is launched. Its expressions may name the output's `width`, `height` and
// `depth`, an input's sides as `NAME.width` and so on, and, all but a buffer's count, the kernel's
// parameters and `block_width`, `block_height`, `block_depth` and `block_threads`.
namespace textune {

/// Throws InputError for an expression that names something unknown or gives an impossible size.
void check_kernel(const Problem& problem);

/// Whether one of textune's own quantities has this name.
bool is_launch_quantity(const std::string& name);

/// `variant` may be null for a buffer's count.
double evaluate_for_launch(const std::string& expression, const Problem& problem,
                           const Variant* variant);

/// The rule of the user's own that the variant breaks. Nothing for a built-in pattern.
std::optional<Refusal> kernel_refusal(const Problem& problem, const Variant& variant);

/// In blocks, for a variant that `kernel_refusal` allows.
Extent kernel_grid(const Problem& problem, const Variant& variant);

}  // namespace textune
