#pragma once

#include <optional>
#include <vector>

#include "model/device_info.hpp"
#include "model/error.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// The first rule that the variant breaks on this device, if any. No device memory is allocated.
std::optional<Refusal> refusal_of(const Problem& problem, const Variant& variant,
                                  const DeviceInfo& device);

/// Applies only the rules on how one input is stored and read, which hold for any launch shape.
std::optional<Refusal> method_refusal(const Problem& problem, std::size_t input,
                                      const StoragePlan& plan, const DeviceInfo& device);
/// Applies only the rules on the variant as a whole: its launch shape and the memory that it needs.
std::optional<Refusal> launch_refusal(const Problem& problem, const Variant& variant,
                                      const std::vector<StoragePlan>& plans,
                                      const DeviceInfo& device);

/// The fetches that a storage offers, the most natural first.
std::vector<Fetch> fetches_of(Storage storage);

}  // namespace textune
