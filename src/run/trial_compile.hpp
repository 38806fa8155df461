#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "model/device_info.hpp"
#include "model/kernel_facts.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "results/output_guard.hpp"

namespace textune {

struct TrialOptions {
  /// If this is set, each variant's source is written there, named after its case, and for CUDA its
  /// PTX too.
  std::filesystem::path folder;
  bool wants_facts = false;  ///< The back end must have an offline compiler for this.
};

struct TrialOutcome {
  std::string log;  ///< It is empty where the variant compiled.
  KernelFacts facts;
};

/// Compiles legal variants without running them. A built-in pattern is compiled only for a listing
/// or for its facts.
std::vector<TrialOutcome> trial_compile(const Problem& problem, std::span<const Variant> variants,
                                        const DeviceInfo& device, const TrialOptions& options,
                                        const OutputGuard& guard);

}  // namespace textune
