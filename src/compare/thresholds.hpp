#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace textune {

/// "10%", "10" and "0.1" all give 0.1. Throws InputError with a message that starts with `subject`.
double parse_threshold(std::string_view text, std::string_view subject);

/// Whether a shell pattern matches a case's id or its problem's. `*` spans slashes too.
bool matches_case(const std::string& pattern, const std::string& id, const std::string& problem_id);

struct ThresholdRule {
  std::string pattern;
  std::optional<double> threshold;  ///< If this is unset, matching cases never fail the gate.
};

/// How much slower a case may get, as a share of its time.
struct Thresholds {
  double fallback = 0.10;
  /// The rule with the longest matching pattern applies, and of two as long, the stricter. Their
  /// order can't decide, since tools sort the keys of JSON.
  std::vector<ThresholdRule> rules;

  [[nodiscard]] std::optional<double> of(const std::string& id,
                                         const std::string& problem_id) const;
};

/// Reads a file such as {"warp*": "25%", "x*": "ignore"}, comments allowed. Throws InputError.
std::vector<ThresholdRule> read_threshold_rules(const std::filesystem::path& file);

}  // namespace textune
