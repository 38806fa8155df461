#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "spec/spec.hpp"

// The options point into these structs, so a command keeps them where they won't move.
namespace textune {

/// Prints a line about how a file was read to standard error, but each distinct line only once.
void say_reading(const std::string& line);

/// The SPEC positional and the flags that override it.
struct SpecOptions {
  std::string spec;
  std::map<std::string, std::string> values;  ///< The key is the flag, such as "--extent".
  std::map<std::string, bool> switches;       ///< The key is the flag, such as "--normalized".
  std::vector<std::string> data;
  std::vector<std::string> assignments;  ///< Each is the KEY=VALUE of one --set.

  void add_to(std::vector<Option>& options);
  [[nodiscard]] std::vector<Override> overrides() const;
  /// Loads the spec and prints its warnings to standard error. The spec will also say there how it
  /// reads its data files.
  [[nodiscard]] Spec load() const;
};

/// The flags --device and --require-gpu.
struct DeviceOptions {
  /// An empty id means the default device. Commands that use several devices split it at commas.
  std::string device;
  bool require_gpu = false;

  void add_to(std::vector<Option>& options);
};

}  // namespace textune
