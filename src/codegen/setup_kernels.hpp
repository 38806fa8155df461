#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "codegen/data_check.hpp"
#include "codegen/descriptor.hpp"
#include "codegen/kernel_source.hpp"

// The kernels that bring a storage up to date with its source.
namespace textune {

/// A survey has at most this many blocks, each of which writes three floats.
constexpr std::int64_t most_survey_blocks = 1024;

/// One launch, which writes one level. Its kernel takes a descriptor and the buffer of what it
/// reads, then the buffer and the level that it writes. One that narrows also takes the flag that
/// it sets for a value which changes too much, and the largest change that is allowed.
struct SetupStep {
  enum class Place { source, chain, copy, surveys };
  KernelText text;
  std::string entry;
  int level = 0;
  bool narrows = false;
  Place from = Place::source;
  Place to = Place::copy;
  KernelLevel from_level;
  KernelLevel to_level;

  [[nodiscard]] KernelSource kernel() const { return finish_kernel(text, entry, "setup"); }
  [[nodiscard]] std::array<int, 3> block() const;
  [[nodiscard]] std::int64_t blocks() const;
};

/// Builds each level after the first from the one before. None where the levels are given.
std::vector<SetupStep> mip_steps(const Input& input, const DeviceInfo& device);
/// Measures each level's values, where the plan's data check needs that.
std::vector<SetupStep> survey_steps(const Input& input, const StoragePlan& plan,
                                    const DataCheck& check, Backend backend);
/// Fills the plan's copy, if it has one.
std::vector<SetupStep> copy_steps(const Input& input, const StoragePlan& plan, Backend backend);

}  // namespace textune
