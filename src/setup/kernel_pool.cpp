#include "setup/kernel_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <set>

#include "setup/trace_range.hpp"

namespace textune {

std::size_t compile_threads(const Dialect& dialect) {
  constexpr int most_threads = 4;  // More would leave each too few kernels to share a start-up.
  cpu_set_t cores;
  if (!dialect.compiles_in_parallel || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return std::clamp(CPU_COUNT(&cores), 1, most_threads);
}

KernelPool::Batches KernelPool::new_batches(const std::vector<KernelSource>& kernels) const {
  Batches batches;
  std::vector<const KernelSource*> sharing;
  std::set<std::string> seen;
  for (const KernelSource& kernel : kernels) {
    if (built_.contains(kernel.entry) || !seen.insert(kernel.entry).second) continue;
    if (kernel.alone) {
      batches.push_back({kernel});
    } else {
      sharing.push_back(&kernel);
    }
  }
  // Neighbours stay together, since they often share a sampler.
  const std::size_t first = batches.size();
  const std::size_t parts = std::min(threads_, (sharing.size() + 1) / 2);
  batches.resize(first + parts);
  for (std::size_t i = 0; i < sharing.size(); ++i)
    batches[first + i * parts / sharing.size()].push_back(*sharing[i]);
  return batches;
}

void KernelPool::start_compiling(const Batches& batches) {
  compiling_.clear();
  const std::size_t threads = std::min(std::max<std::size_t>(threads_ - 1, 1), batches.size());
  for (std::size_t first = 0; first < threads; ++first) {
    compiling_.push_back(std::async(std::launch::async, [&device = device_, batches, first,
                                                         threads] {
      for (std::size_t i = first; i < batches.size(); i += threads) {
        device.compile_ahead(program_source(device.dialect(), batches[i]), batches[i][0].options);
      }
    }));
  }
}

void KernelPool::build_batch(std::span<const KernelSource> batch) {
  Built built;
  try {
    const TraceRange range("compile", batch[0].entry);
    built.program = device_.build(program_source(device_.dialect(), batch), batch[0].options);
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
  const Batches batches = new_batches(kernels);
  // This thread builds the first batch of each wave, and finds the others in the cache.
  for (auto wave = batches.begin(); wave != batches.end();) {
    const auto end = std::ranges::next(wave, static_cast<std::ptrdiff_t>(threads_), batches.end());
    start_compiling({wave + 1, end});
    build_batch(*wave);
    compiling_.clear();
    while (++wave != end) build_batch(*wave);
  }
}

void KernelPool::build_ahead(const std::vector<KernelSource>& kernels) {
  start_compiling(new_batches(kernels));
}

const Program& KernelPool::program_of(const KernelSource& kernel) {
  if (!built_.contains(kernel.entry)) build_batch({&kernel, 1});
  const Built& built = built_.at(kernel.entry);
  if (!built.program) throw CompileError(built.log);
  return *built.program;
}

}  // namespace textune
