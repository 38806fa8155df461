#pragma once

#include <optional>

#include "space/storage_plan.hpp"

namespace textune {

/// Everything that a legality rule may look at when it judges the method of one input.
struct RuleSubject {
  const Problem& problem;
  const Input& input;
  const Image& image;
  const Method& method;
  const StoragePlan& plan;
  const DeviceInfo& device;
};
/// A rule returns nothing where it allows the method.
using Ruling = std::optional<Refusal>;

/// Refuses the method for the first feature, format or size that it needs and the device lacks.
Ruling device_refusal(const RuleSubject& subject);

}  // namespace textune
