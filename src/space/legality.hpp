#pragma once

#include <optional>
#include <vector>

#include "model/device_info.hpp"
#include "model/error.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

namespace textune {

/// The first rule that the variant breaks on this device. Allocates nothing.
std::optional<Refusal> refusal_of(const Problem& problem, const Variant& variant,
                                  const DeviceInfo& device);

/// Why a legal variant that could bind the source in place needs a copy all the same.
std::vector<Refusal> copy_reasons(const Problem& problem, const Variant& variant,
                                  const DeviceInfo& device);

}  // namespace textune
