#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "spec/spec.hpp"

// The options point into these structs, so a command keeps them where they won't move.
namespace textune {

/// Prints a line that says how a file was read to standard error, unless it has been printed.
void say_reading(const std::string& line);

/// The SPEC positional and the flags that override it.
struct SpecOptions {
  std::string spec;
  std::map<std::string, std::string> values;  ///< By flag.
  std::map<std::string, bool> switches;       ///< By flag.
  std::vector<std::string> data;
  std::vector<std::string> assignments;  ///< Each is KEY=VALUE.

  void add_to(std::vector<Option>& options);
  [[nodiscard]] std::vector<Override> overrides() const;
  /// Prints the spec's warnings to standard error, and has it say there how it reads its files.
  [[nodiscard]] Spec load() const;
};

/// --device and --require-gpu.
struct DeviceOptions {
  std::string device;  ///< Empty for the default. Commands that use several split it at commas.
  bool require_gpu = false;

  void add_to(std::vector<Option>& options);
};

}  // namespace textune
