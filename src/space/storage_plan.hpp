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

/// Everything that follows from an input and its method. The legality rules, the code generator,
/// the measurement and the emitted header all read this one plan, so that they can't disagree.
struct StoragePlan {
  Method method;
  Access access = Access::base_level;
  StoredTexel texel;  ///< This is a texel after any narrowing, padding or splitting.
  MemoryPlan source;
  /// The converted copy that the kernel reads, or that an array is filled from.
  std::optional<MemoryPlan> copy;
  /// What keeps a texture from being bound to the user's memory, such as a misaligned pitch.
  std::vector<Refusal> copy_reasons;
  std::optional<TexturePlan> texture;
  /// Whether the texture is the very one that a kernel taken as written expects, so that its own
  /// calls can read it.
  bool native = false;
  bool double_precision = false;
  /// The problem's limit on the error. Each update of the storage checks the new data against it.
  std::optional<double> max_error;
  /// Whether fetches are disturbed on purpose, to see how far small errors move the output of a
  /// user's kernel. reference/default_tolerance.hpp explains why.
  bool shaken = false;
  std::int64_t stored_bytes = 0;  ///< This is the size of all stored texels, without any padding.
  /// The device memory that the method needs beyond what the user's data already takes there.
  std::int64_t extra_bytes = 0;

  [[nodiscard]] bool in_array() const {
    if (method.storage == Storage::pitch2d) return texture && texture->shape.linear_tiling;
    return texture && method.storage != Storage::linear;
  }
  [[nodiscard]] bool reads_buffer() const { return !texture || method.fetch == Fetch::hybrid; }
  /// Whether the texels are narrowed to integers that span the data's range.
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
