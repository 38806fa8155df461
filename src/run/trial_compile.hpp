#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "results/output_guard.hpp"

namespace textune {

/// Compiles legal variants without running them, and returns the log of each, which is empty where
/// it compiled. With a `folder`, it writes each one's source there, named after its case, and for
/// CUDA its PTX too. A built-in pattern is compiled only for such a listing.
std::vector<std::string> trial_compile(const Problem& problem, std::span<const Variant> variants,
                                       const DeviceInfo& device,
                                       const std::filesystem::path& folder,
                                       const OutputGuard& guard);

}  // namespace textune
