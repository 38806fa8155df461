#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "run/sweep.hpp"

namespace textune {

constexpr int most_processes = 100;

/// The value of --processes, if it is given. Throws InputError for a bad count.
std::optional<int> process_count(const std::optional<std::int64_t>& flag);

/// The flags --processes and --samples. The options point into this struct, so a command keeps it
/// where it won't move.
struct SamplingFlags {
  std::optional<std::int64_t> processes;
  std::optional<std::int64_t> samples;

  void add_to(std::vector<Option>& options);
  /// Throws InputError for a bad count.
  [[nodiscard]] SweepOptions options() const;
};

}  // namespace textune
