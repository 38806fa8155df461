#include "setup/stage_table.hpp"

#include "codegen/sampler_text.hpp"
#include "space/placed_stage.hpp"

namespace textune {

host::textune_stage stage_table(const Input& input, const StoragePlan& plan, const DataCheck& check,
                                const Dialect& dialect) {
  host::textune_stage stage = placed_stage(input, plan);
  host::textune_method& method = stage.method;
  for (const SourceParameter& parameter : source_parameters(input, plan, dialect)) {
    if (parameter.kind == SourceParameter::Kind::memory) method.takes_memory = 1;
    if (parameter.kind == SourceParameter::Kind::upper_levels) method.takes_upper_levels = 1;
  }
  if (check.any()) method.error_gain = check.gain;
  if (!check.filter) return stage;
  method.checks_filter = 1;
  method.error_per_step = check.filter->per_step;
  method.error_per_span = check.filter->per_span;
  method.error_per_magnitude = check.filter->per_magnitude;
  method.error_per_scale = check.filter->per_scale;
  return stage;
}

}  // namespace textune
