#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "compare/comparison.hpp"
#include "results/output_guard.hpp"

namespace textune {

/// The flags of the commands that pass or fail a change. The options point into this struct, so a
/// command keeps it where it won't move.
struct GateFlags {
  std::string threshold = "10%";
  std::string thresholds_file;
  std::vector<std::string> only;
  bool strict = false;
  bool lenient = false;
  bool allow_different_outputs = false;
  bool json = false;
  std::string markdown_file;
  std::string junit_file;

  void add_to(std::vector<Option>& options);
  /// Throws InputError for a bad value.
  [[nodiscard]] GateOptions options() const;
  /// Tells `guard`, which knows the command's other inputs, of the files that the flags name.
  void claim_files(OutputGuard& guard) const;
  /// Prints and writes what the flags ask for, and gives the exit status.
  [[nodiscard]] int publish(const Comparison& comparison) const;
};

}  // namespace textune
