#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/device_info.hpp"
#include "model/error.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "space/memory_plan.hpp"
#include "space/texture_plan.hpp"

namespace textune {

/// Everything that follows from an input and its method. The legality rules judge it, the
/// generator compiles it in, and the workbench and the emitted header set it up.
struct StoragePlan {
  Method method;
  Access access = Access::base_level;
  StoredTexel texel;  ///< As the storage holds it.
  MemoryPlan source;
  /// The converted copy that the kernel reads, or that an array is filled from.
  std::optional<MemoryPlan> copy;
  /// Why the source can't be bound as it lies, where that is the only cause of the copy.
  std::vector<Refusal> copy_reasons;
  std::optional<TexturePlan> texture;
  bool double_precision = false;
  std::optional<double> max_error;  ///< The problem's limit, which updates check the data against.
  bool shaken = false;  ///< Plain loads whose results are disturbed, as a check needs them.
  std::int64_t stored_bytes = 0;  ///< What the kernel reads from.
  std::int64_t extra_bytes = 0;

  [[nodiscard]] bool in_array() const {
    return texture && method.storage != Storage::linear && method.storage != Storage::pitch2d;
  }
  [[nodiscard]] bool reads_buffer() const { return !texture || method.fetch == Fetch::hybrid; }
  /// Narrowed to integers that span the data's range.
  [[nodiscard]] bool ranged() const {
    return method.narrow == Narrowing::unorm8 || method.narrow == Narrowing::unorm16;
  }
  /// The buffer that the kernel indexes, itself or through a texture.
  [[nodiscard]] const MemoryPlan& memory() const { return copy && !in_array() ? *copy : source; }
};

StoragePlan plan_storage(const Problem& problem, std::size_t input, const Method& method,
                         const DeviceInfo& device, Access access);
std::vector<StoragePlan> plan_storages(const Problem& problem, const Variant& variant,
                                       const DeviceInfo& device);

Scalar stored_scalar(Scalar given, Narrowing narrow);
std::int64_t output_bytes(const Problem& problem);

}  // namespace textune
