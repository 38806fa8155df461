#pragma once

#include "compare/comparison.hpp"

namespace textune {

/// The gate for machines with no GPU. A case is `broken` if it spills more, has a lower occupancy,
/// or no longer compiles. Other changes are told and pass, since only a timing could judge them.
/// Throws InputError where the targets differ, or a pattern in `only` matches no case.
Comparison compare_code(const CodeFacts& base, const CodeFacts& candidate,
                        const GateOptions& options);

}  // namespace textune
