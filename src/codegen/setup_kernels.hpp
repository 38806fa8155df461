#pragma once

#include <string>
#include <vector>

#include "codegen/data_check.hpp"
#include "codegen/kernel_source.hpp"

// The kernels that bring a storage up to date with its source. kernels/host/ launches them.
namespace textune {

/// A survey measures the range of the data. It runs at most this many blocks, each of which writes
/// three floats.
constexpr std::int64_t most_survey_blocks = 1024;

/// A kernel that reads one level and writes one.
struct SetupStep {
  KernelText text;
  std::string entry;

  [[nodiscard]] KernelSource kernel() const { return finish_kernel(text, entry, "setup"); }
};

/// Each list has the kernel that reads the source's own layout, and then the one that reads any
/// later level. It is shorter where an update has no use for them.
struct SetupSteps {
  std::vector<SetupStep> downsample;  ///< Builds a level from the one before.
  std::vector<SetupStep> survey;      ///< Measures a level's values for the data check.
  std::vector<SetupStep> convert;     ///< Fills a level of the plan's copy.
};

SetupSteps setup_steps(const Input& input, const StoragePlan& plan, const DataCheck& check,
                       const DeviceInfo& device);

}  // namespace textune
