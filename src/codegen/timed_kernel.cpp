#include "codegen/timed_kernel.hpp"

namespace textune {

KernelSource timed_kernel(const Problem& problem, const Variant& variant,
                          const std::vector<StoragePlan>& plans, const PatternModel& model,
                          Backend backend) {
  return pattern_kernel(problem, variant, plans[0], model, backend);
}

}  // namespace textune
