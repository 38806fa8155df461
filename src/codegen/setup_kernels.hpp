#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "codegen/data_check.hpp"
#include "codegen/descriptor.hpp"
#include "codegen/kernel_source.hpp"

// The set-up kernels, which bring a variant's stored copy up to date with the user's source.
namespace textune {

/// A survey measures the range of the data. It runs at most this many blocks, each of which writes
/// three floats.
constexpr std::int64_t most_survey_blocks = 1024;

/// One launch of a set-up kernel, which handles one mip level. The kernel takes the descriptor and
/// the buffer that it reads, then the buffer and the level that it writes. A kernel that narrows
/// the format also takes a flag to set if a value changes too much, and the largest change allowed.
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

/// The steps that build each mip level from the one before. There are none if the levels are given.
std::vector<SetupStep> mip_steps(const Input& input, const DeviceInfo& device);
/// The steps that measure each level's values, if narrowing or the data check needs that.
std::vector<SetupStep> survey_steps(const Input& input, const StoragePlan& plan,
                                    const DataCheck& check, Backend backend);
/// The steps that fill the plan's copy of the source, if it has one.
std::vector<SetupStep> copy_steps(const Input& input, const StoragePlan& plan, Backend backend);

}  // namespace textune
