#include "backends/timed_kernel.hpp"

#include "backends/backend.hpp"
#include "codegen/user_kernel_source.hpp"
#include "emit/as_written_source.hpp"

namespace textune {

KernelSource timed_kernel(const Problem& problem, const Variant& variant,
                          const std::vector<StoragePlan>& plans, const PatternModel& model,
                          const Dialect& dialect) {
  if (problem.has_kernel_as_written())
    return as_written_source(problem, variant, plans, *find_backend(dialect.name)->header_language);
  if (problem.kernel) return user_kernel_source(problem, variant, plans, dialect);
  return pattern_kernel(problem, variant, plans[0], model, dialect);
}

}  // namespace textune
