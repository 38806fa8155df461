#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/results.hpp"

// A journal is lines of JSON: a header, then a record for each thing that a run finishes.
namespace textune {

/// What must be the same for one run to continue another, by name: "spec", "driver" and so on.
using RunIdentity = std::map<std::string, std::string>;

/// What is known of one problem on one device.
struct ProblemState {
  std::vector<Case> cases;
  int passes_done = 0;
  std::optional<Best> best;

  /// Adds the case, or replaces the one with its id.
  void put(const Case& measured);
};

struct DeviceState {
  std::optional<DeviceRecord> record;
  std::map<std::size_t, ProblemState> problems;  ///< By position in the spec.
};

struct Journal {
  RunIdentity identity;
  std::map<std::string, DeviceState> devices;  ///< By id.
  std::size_t intact_bytes = 0;                ///< The text's length without a torn last line.

  [[nodiscard]] std::size_t case_count() const;
};

/// Drops a torn last line. Throws InputError, naming `name` and the line, for any other damage and
/// for a newer version.
Journal parse_journal(std::string_view text, const std::string& name);

// Each line ends in a newline.
std::string header_line(const RunIdentity& identity);
std::string device_line(const DeviceRecord& device);
std::string case_line(std::size_t position, const Case& measured);
std::string pass_line(const std::string& device, std::size_t position, const ProblemState& state);

}  // namespace textune
