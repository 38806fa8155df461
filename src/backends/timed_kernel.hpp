#pragma once

#include "codegen/kernel_source.hpp"

namespace textune {

/// The kernel that a variant is timed with: the pattern's, or the user's own.
/// `model` is read only for a built-in pattern with fixed sizes.
KernelSource timed_kernel(const Problem& problem, const Variant& variant,
                          const std::vector<StoragePlan>& plans, const PatternModel& model,
                          const Dialect& dialect);

}  // namespace textune
