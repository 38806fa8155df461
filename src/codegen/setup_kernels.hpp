#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "codegen/descriptor.hpp"
#include "codegen/kernel_source.hpp"

// The kernels that bring a storage up to date with its source.
namespace textune {

/// One launch, which writes one level. Its kernel takes a descriptor and the buffer of what it
/// reads, then the buffer and the level that it writes.
struct SetupStep {
  enum class Place { source, chain, copy };
  KernelText text;
  std::string entry;
  int level = 0;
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
/// Fills the plan's copy, if it has one.
std::vector<SetupStep> copy_steps(const Input& input, const StoragePlan& plan, Backend backend);

}  // namespace textune
