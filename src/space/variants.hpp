#pragma once

#include <span>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

// `pins` is the spec's `variant` object with its sweeps expanded; empty where there is none.
namespace textune {

/// What `sweep` measures: one variant for each set of pins, else at most 12 that cover every
/// storage and both kinds of load. Some may be illegal on the device.
std::vector<Variant> sweep_variants(const Problem& problem, std::span<const Pins> pins,
                                    const DeviceInfo& device);

/// What `tune` searches: every legal variant that matches one set of pins. With several inputs it
/// varies the method of `input` alone, and takes the other methods from `others`.
std::vector<Variant> tuning_space(const Problem& problem, std::span<const Pins> pins,
                                  const DeviceInfo& device, std::size_t input = 0,
                                  const Variant* others = nullptr);

/// The pinned settings, and the natural choice for the rest. No pins give the plain global variant.
Variant complete_variant(const Problem& problem, const Pins& pins, const DeviceInfo& device);

/// Every method of one input that matches the pins, legal or not, the most natural first.
std::vector<Method> candidate_methods(const Problem& problem, std::size_t input, const Pins& pins,
                                      const DeviceInfo& device);

/// `variant` with its inputs read by plain global loads.
Variant exact_twin(const Problem& problem, Variant variant, const DeviceInfo& device);

}  // namespace textune
