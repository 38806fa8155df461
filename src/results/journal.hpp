#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/results.hpp"

// A journal lets an interrupted run be resumed. It has a header, and then a line of JSON for each
// thing that the run finishes.
namespace textune {

/// The facts, such as "spec" and "driver", that must match for one run to continue another.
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
  std::map<std::size_t, ProblemState> problems;  ///< The key is the position in the spec.
};

struct Journal {
  RunIdentity identity;
  std::map<std::string, DeviceState> devices;  ///< The key is the device's id.
  /// The length of the text, without a last line that was cut short.
  std::size_t intact_bytes = 0;

  [[nodiscard]] std::size_t case_count() const;
};

/// Ignores a last line that a crash cut short. Throws InputError, with `name` and the line number,
/// for any other damage and for a journal of another version.
Journal parse_journal(std::string_view text, const std::string& name);

// Each of these returns one line of a journal, with its newline.
std::string header_line(const RunIdentity& identity);
std::string device_line(const DeviceRecord& device);
std::string case_line(std::size_t position, const Case& measured);
std::string pass_line(const std::string& device, std::size_t position, const ProblemState& state);

}  // namespace textune
