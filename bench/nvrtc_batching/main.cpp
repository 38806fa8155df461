// textune-nvrtc-batching [SPEC]
// NVRTC's wall time for a variant's sm_90 cubin, in batches and one at a time. Needs no GPU.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <random>
#include <set>

#include "backends/cuda/backend.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/discovery.hpp"
#include "backends/timed_kernel.hpp"
#include "setup/kernel_pool.hpp"
#include "setup/stopwatch.hpp"
#include "space/variants.hpp"
#include "spec/spec.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

constexpr std::size_t kernel_count = 48;
constexpr int rounds = 5;

/// Distinct kernels, drawn from what `tune` would search.
std::vector<KernelSource> drawn_kernels(const std::string& spec, const DeviceInfo& target) {
  const SpecProblem first = Spec::load(spec).problems(&target)[0];
  std::vector<Variant> variants = tuning_space(first.problem, first.pins, target);
  std::shuffle(variants.begin(), variants.end(), std::mt19937());
  std::vector<KernelSource> kernels;
  std::set<std::string> entries;
  for (const Variant& variant : variants) {
    KernelSource kernel = timed_kernel(
        first.problem, variant, plan_storages(first.problem, variant, target), {}, cuda::dialect);
    if (!kernel.alone && entries.insert(kernel.entry).second) kernels.push_back(std::move(kernel));
    if (kernels.size() == kernel_count) break;
  }
  return kernels;
}

struct Split {
  std::size_t batch;
  std::size_t threads;
};

double ms_per_kernel(const cuda::Compiler& compiler, std::span<const KernelSource> kernels,
                     Split split) {
  const Stopwatch watch;
  for (std::size_t first = 0; first < kernels.size(); first += split.batch) {
    const auto batch = kernels.subspan(first, std::min(split.batch, kernels.size() - first));
    std::vector<std::future<std::string>> parts;
    for (std::size_t part = 0; part < split.threads; ++part) {
      const std::size_t from = part * batch.size() / split.threads;
      const std::size_t to = (part + 1) * batch.size() / split.threads;
      parts.push_back(std::async(std::launch::async, [&, own = batch.subspan(from, to - from)] {
        return compiler.compile(program_source(cuda::dialect, own), {}).image;
      }));
    }
    for (auto& part : parts) std::ignore = part.get();
  }
  return 1e3 * watch.elapsed_s() / static_cast<double>(kernels.size());
}

void compare_batch_sizes(const std::string& spec) {
  // No folder can be made there, so every compile is cold.
  setenv("TEXTUNE_CACHE_DIR", "/dev/null", 1);
  const auto compiler = cuda::Compiler::for_gpu(90, 13000);
  const std::vector<KernelSource> kernels = drawn_kernels(spec, offline_target("sm_90"));
  const std::size_t threads = compile_threads(cuda::dialect);
  const std::vector<Split> splits{{1, 1}, {12, 1}, {48, 1}, {12, threads}, {48, threads}};
  std::vector<std::vector<double>> times_ms(splits.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < splits.size(); ++i)
      times_ms[i].push_back(ms_per_kernel(compiler, kernels, splits[i]));
  }
  fmt::print("{}, {} kernels of {}, medians of {} rounds\n", compiler.name(), kernels.size(), spec,
             rounds);
  for (std::size_t i = 0; i < splits.size(); ++i) {
    const double time_ms = tuner::median(times_ms[i]);
    fmt::print("batches of {:2}, threads {}: {:5.1f} ms a kernel, {:.2f}x\n", splits[i].batch,
               splits[i].threads, time_ms, tuner::median(times_ms[0]) / time_ms);
  }
}

}  // namespace
}  // namespace textune

int main(int argc, char** argv) {
  try {
    textune::compare_batch_sizes(argc > 1 ? argv[1] : "warp");
  } catch (const std::exception& error) {
    fmt::print(stderr, "textune-nvrtc-batching: {}\n", error.what());
    return 2;
  }
}
