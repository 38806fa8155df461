#include "space/legality.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "space/kernel_launch.hpp"
#include "space/launch_plan.hpp"

namespace textune {
namespace {

std::string mebibytes(std::int64_t bytes) {
  return fmt::format("{} bytes ({:.0f} MiB)", bytes, static_cast<double>(bytes) / (1 << 20));
}

std::optional<Refusal> block_fits(const Variant& variant, const Limits& limits) {
  std::int64_t threads = 1;
  for (int axis = 0; axis < 3; ++axis) {
    threads *= variant.block[axis];
    if (variant.block[axis] <= limits.max_block[axis]) continue;
    return Refusal{"block-extent", "variant.block",
                   fmt::format("{} threads along {} exceed the limit of {}", variant.block[axis],
                               "xyz"[axis], limits.max_block[axis]),
                   "use a smaller block"};
  }
  if (threads <= limits.max_threads) return std::nullopt;
  return Refusal{
      "block-threads", "variant.block",
      fmt::format("{} threads in a block exceed the limit of {}", threads, limits.max_threads),
      "use a smaller block"};
}

std::optional<Refusal> grid_fits(const Problem& problem, const Variant& variant,
                                 const Limits& limits) {
  const Extent grid = (problem.kernel ? kernel_grid : pattern_grid)(problem, variant);
  for (int axis = 0; axis < 3; ++axis) {
    if (grid[axis] <= limits.max_grid[axis]) continue;
    return Refusal{"grid-extent", problem.kernel ? "kernel.threads" : "output.extent",
                   fmt::format("{} blocks along {} exceed the limit of {}", grid[axis], "xyz"[axis],
                               limits.max_grid[axis]),
                   "use a larger block along that axis, or more outputs a thread"};
  }
  return std::nullopt;
}

std::optional<Refusal> tile_fits(const Problem& problem, const Variant& variant,
                                 const StoragePlan& plan, const Limits& limits) {
  if (plan.method.fetch != Fetch::tile) return std::nullopt;
  const TilePlan tile = plan_tile(problem, variant, plan);
  if (tile.size_bytes <= limits.shared_bytes) return std::nullopt;
  return Refusal{"shared-memory", "variant.fetch",
                 fmt::format("a block's footprint takes {} bytes, over the {} of shared memory",
                             tile.size_bytes, limits.shared_bytes),
                 "use a smaller block, or plain loads"};
}

std::optional<Refusal> constants_fit(const std::vector<StoragePlan>& plans, const Limits& limits) {
  std::int64_t bytes = 0;
  for (const StoragePlan& plan : plans) {
    if (plan.method.storage == Storage::constant) bytes += plan.memory().size_bytes;
  }
  if (bytes <= limits.constant_bytes) return std::nullopt;
  return Refusal{
      "constant-memory", "image.extent",
      fmt::format("{} bytes exceed the {} of constant memory", bytes, limits.constant_bytes),
      "use global loads"};
}

std::optional<Refusal> memory_suffices(const Problem& problem,
                                       const std::vector<StoragePlan>& plans,
                                       const Limits& limits) {
  std::int64_t extra = 0;
  std::int64_t total = output_bytes(problem);
  std::int64_t largest = total;
  for (const StoragePlan& plan : plans) {
    extra += plan.extra_bytes;
    total += plan.extra_bytes + (problem.source == Source::device ? plan.source.size_bytes : 0);
    largest = std::max({largest, plan.source.size_bytes, plan.copy ? plan.copy->size_bytes : 0});
  }
  if (problem.max_extra_bytes && extra > *problem.max_extra_bytes) {
    return Refusal{"extra-bytes", "max_extra_bytes",
                   fmt::format("it needs {} extra bytes, over the limit of {}", extra,
                               *problem.max_extra_bytes),
                   "raise the limit, or read the source in place"};
  }
  if (limits.memory_bytes > 0 && total > limits.memory_bytes) {
    return Refusal{
        "device-memory", "image.extent",
        fmt::format("out of memory, not past a texture limit: it needs {}, and the device has {}",
                    mebibytes(total), mebibytes(limits.memory_bytes)),
        "work in parts, narrow the format, or read the source in place"};
  }
  if (limits.max_allocation_bytes > 0 && largest > limits.max_allocation_bytes) {
    return Refusal{"allocation-size", "image.extent",
                   fmt::format("one buffer needs {}, over the limit of {}", mebibytes(largest),
                               mebibytes(limits.max_allocation_bytes)),
                   "work in parts, or narrow the format"};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> launch_refusal(const Problem& problem, const Variant& variant,
                                      const std::vector<StoragePlan>& plans,
                                      const DeviceInfo& device) {
  const Limits& limits = device.limits;
  if (auto refusal = block_fits(variant, limits)) return refusal;
  if (problem.kernel) {
    if (variant.outputs_per_thread != 1) {
      return Refusal{"own-kernel-outputs", "variant.outputs_per_thread",
                     "your kernel decides what a thread computes",
                     "make the count one of kernel.parameters"};
    }
    if (std::ranges::count(variant.methods, !variant.is_untouched(), &Method::untouched) > 0) {
      return Refusal{"untouched", "variant.untouched", "only some inputs are untouched",
                     "set it for the whole variant"};
    }
    if (auto refusal = kernel_refusal(problem, variant)) return refusal;
  } else if (auto refusal = tile_fits(problem, variant, plans[0], limits)) {
    return refusal;
  }
  if (auto refusal = grid_fits(problem, variant, limits)) return refusal;
  if (auto refusal = constants_fit(plans, limits)) return refusal;
  return memory_suffices(problem, plans, limits);
}

std::optional<Refusal> refusal_of(const Problem& problem, const Variant& variant,
                                  const DeviceInfo& device) {
  const std::vector<StoragePlan> plans = plan_storages(problem, variant, device);
  for (std::size_t input = 0; input < plans.size(); ++input) {
    if (auto refusal = method_refusal(problem, input, plans[input], device)) {
      if (plans.size() > 1 && refusal->rule != "device-language")
        refusal->why += fmt::format(" (input {})", problem.inputs[input].name);
      return refusal;
    }
  }
  return launch_refusal(problem, variant, plans, device);
}

}  // namespace textune
