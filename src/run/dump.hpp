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

/// Writes each variant's source into `folder`, named after its case, and for CUDA its PTX too.
/// The variants must be legal. Returns the log of each one that failed to compile.
std::vector<std::string> dump_kernels(const Problem& problem, std::span<const Variant> variants,
                                      const DeviceInfo& device, const std::filesystem::path& folder,
                                      const OutputGuard& guard);

}  // namespace textune
