#pragma once

#include "reference/pattern_model.hpp"
#include "setup/device.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// Sets the grid of a built-in pattern's launch, and appends the arguments that follow those of the
/// input.
void complete_pattern_launch(Launch& launch, const Problem& problem, const Variant& variant,
                             const StoragePlan& plan, const PatternModel& model,
                             const Buffer& output, const Buffer& table);

}  // namespace textune
