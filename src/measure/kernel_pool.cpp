#include "measure/kernel_pool.hpp"

#include <set>

#include "device/trace_range.hpp"

namespace textune {

std::vector<std::vector<KernelSource>> KernelPool::new_batches(
    const std::vector<KernelSource>& kernels) const {
  std::vector<std::vector<KernelSource>> batches(1);
  std::set<std::string> seen;
  for (const KernelSource& kernel : kernels) {
    if (built_.contains(kernel.entry) || !seen.insert(kernel.entry).second) continue;
    (kernel.alone ? batches.emplace_back() : batches[0]).push_back(kernel);
  }
  if (batches[0].empty()) batches.erase(batches.begin());
  return batches;
}

void KernelPool::build_batch(std::span<const KernelSource> batch) {
  Built built;
  try {
    const TraceRange range("compile", batch[0].entry);
    built.program = device_.build(program_source(device_.info().backend, batch), batch[0].options);
  } catch (const CompileError& error) {
    built.log = error.what();
  }
  if (!built.program && batch.size() > 1) {
    build_batch(batch.first(batch.size() / 2));
    build_batch(batch.subspan(batch.size() / 2));
    return;
  }
  for (const KernelSource& kernel : batch) built_[kernel.entry] = built;
}

void KernelPool::build(const std::vector<KernelSource>& kernels) {
  for (const auto& batch : new_batches(kernels)) {
    if (ahead_.valid()) ahead_.get();
    build_batch(batch);
  }
}

void KernelPool::build_ahead(const std::vector<KernelSource>& kernels) {
  ahead_ = std::async(std::launch::async, [&device = device_, batches = new_batches(kernels)] {
    for (const auto& batch : batches) {
      device.compile_ahead(program_source(device.info().backend, batch), batch[0].options);
    }
  });
}

const Program& KernelPool::program_of(const KernelSource& kernel) {
  if (!built_.contains(kernel.entry)) build_batch({&kernel, 1});
  const Built& built = built_.at(kernel.entry);
  if (!built.program) throw CompileError(built.log);
  return *built.program;
}

}  // namespace textune
