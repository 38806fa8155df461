#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

// `pins` is the spec's `variant` object with its sweeps expanded; empty where there is none.
namespace textune {

/// The variants that `sweep` measures: one for each set of pins, or without pins at most 12 that
/// cover every storage and both plain and read-only loads. Some may be illegal on the device.
std::vector<Variant> sweep_variants(const Problem& problem, std::span<const Pins> pins,
                                    const DeviceInfo& device);

/// The variants that `tune` searches: every legal one that matches one of the sets of pins. With
/// several inputs, only the method of `input` varies, and the rest are taken from `others`.
std::vector<Variant> tuning_space(const Problem& problem, std::span<const Pins> pins,
                                  const DeviceInfo& device, std::size_t input = 0,
                                  const Variant* others = nullptr);

/// The variant that has the pinned settings, and the most natural choice for the rest. Without
/// pins, that is the plain global variant.
Variant complete_variant(const Problem& problem, const Pins& pins, const DeviceInfo& device);

/// The variant that the user ships today, where one is known. For a kernel that is taken as
/// written, it is the one that runs that kernel untouched.
std::optional<Variant> baseline_variant(const Problem& problem, const DeviceInfo& device);

/// Every method of one input that matches the pins, legal or not, the most natural first.
std::vector<Method> candidate_methods(const Problem& problem, std::size_t input, const Pins& pins,
                                      const DeviceInfo& device);

/// The variant with the same launch shape and parameters, but with every input read by plain global
/// loads. Its output serves as a reference for `variant`.
Variant exact_twin(const Problem& problem, Variant variant, const DeviceInfo& device);

}  // namespace textune
