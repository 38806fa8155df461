// textune-nvrtc-batching [SPEC]
// NVRTC's processor time for a variant's sm_90 cubin, in batches and one at a time. Needs no GPU.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <random>
#include <set>

#include "codegen/timed_kernel.hpp"
#include "device/cuda/compiler.hpp"
#include "device/discovery.hpp"
#include "io/spec.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

constexpr std::size_t kernel_count = 48;
constexpr int rounds = 3;

/// Distinct kernels, drawn from what `tune` would search.
std::vector<KernelSource> drawn_kernels(const std::string& spec, const DeviceInfo& target) {
  const SpecProblem first = Spec::load(spec).problems(&target)[0];
  std::vector<Variant> variants = tuning_space(first.problem, first.pins, target);
  std::shuffle(variants.begin(), variants.end(), std::mt19937());
  std::vector<KernelSource> kernels;
  std::set<std::string> entries;
  for (const Variant& variant : variants) {
    KernelSource kernel = timed_kernel(
        first.problem, variant, plan_storages(first.problem, variant, target), {}, Backend::cuda);
    if (!kernel.alone && entries.insert(kernel.entry).second) kernels.push_back(std::move(kernel));
    if (kernels.size() == kernel_count) break;
  }
  return kernels;
}

double ms_per_kernel(const cuda::Compiler& compiler, std::span<const KernelSource> kernels,
                     std::size_t batch) {
  const std::clock_t start = std::clock();
  for (std::size_t first = 0; first < kernels.size(); first += batch) {
    std::ignore = compiler.compile(
        program_source(Backend::cuda,
                       kernels.subspan(first, std::min(batch, kernels.size() - first))),
        {});
  }
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC /
         static_cast<double>(kernels.size());
}

void compare_batch_sizes(const std::string& spec) {
  setenv("TEXTUNE_CACHE_DIR", "/dev/null",
         1);  // No folder can be made there: every compile is cold.
  const auto compiler = cuda::Compiler::for_gpu(90, 13000);
  const std::vector<KernelSource> kernels = drawn_kernels(spec, cuda_target("sm_90"));
  std::map<std::size_t, std::vector<double>> times_ms;
  for (int round = 0; round < rounds; ++round) {
    for (const std::size_t batch : {1, 12, 48})
      times_ms[batch].push_back(ms_per_kernel(compiler, kernels, batch));
  }
  fmt::print("{}, {} kernels of {}, medians of {} rounds\n", compiler.name(), kernels.size(), spec,
             rounds);
  for (auto& [batch, times] : times_ms) {
    std::ranges::sort(times);
    fmt::print("batches of {:2}: {:5.1f} ms a kernel, {:.2f}x\n", batch, times[rounds / 2],
               times_ms[1][rounds / 2] / times[rounds / 2]);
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
