#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/spec_options.hpp"
#include "run/run_loop.hpp"

namespace textune {

/// The flags of the commands that measure: -o, --device, --require-gpu, --shard, --resume and
/// --timeout. The options point into this struct, so a command keeps it where it won't move.
struct RunFlags {
  std::string output;
  DeviceOptions device;
  std::string shard;
  bool resume = false;
  std::string timeout;

  void add_to(std::vector<Option>& options);
  /// Throws InputError for a bad value.
  [[nodiscard]] RunOptions options() const;
};

/// A finished run's exit status. Says on standard error why a check failed.
int exit_status_of(const Results& results);

}  // namespace textune
