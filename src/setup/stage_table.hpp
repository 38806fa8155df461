#pragma once

#include "codegen/data_check.hpp"
#include "codegen/dialect.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// All that the set-up code needs to know about one input under one plan, but for its buffers and
/// kernels. A measurement runs that code on this table, and an emitted header holds it as text.
host::textune_stage stage_table(const Input& input, const StoragePlan& plan, const DataCheck& check,
                                const Dialect& dialect);

}  // namespace textune
