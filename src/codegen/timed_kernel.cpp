#include "codegen/timed_kernel.hpp"

#include "codegen/user_kernel_source.hpp"

namespace textune {

KernelSource timed_kernel(const Problem& problem, const Variant& variant,
                          const std::vector<StoragePlan>& plans, const PatternModel& model,
                          Backend backend) {
  if (problem.kernel) return user_kernel_source(problem, variant, plans, backend);
  return pattern_kernel(problem, variant, plans[0], model, backend);
}

}  // namespace textune
