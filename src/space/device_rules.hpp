#pragma once

#include <optional>

#include "space/storage_plan.hpp"

namespace textune {

/// What a rule on one input's method may look at.
struct RuleSubject {
  const Problem& problem;
  const Input& input;
  const Image& image;
  const Method& method;
  const StoragePlan& plan;
  const DeviceInfo& device;
};
using Ruling = std::optional<Refusal>;

/// The first feature, format or size that the method needs and the device lacks.
Ruling device_refusal(const RuleSubject& subject);

}  // namespace textune
