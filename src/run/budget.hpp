#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace textune {

/// What a tune may spend on each problem. With neither limit it tries every variant.
struct Budget {
  std::optional<double> time_s;  ///< The time covers start-up, the search and the finalists.
  std::optional<std::int64_t> evaluations;
};

/// Parses a count, such as "200", or a time, such as "60s" or "1.5 min". Throws InputError.
Budget parse_budget(std::string_view text);
std::string to_string(const Budget& budget);

/// Parses a time above 0, such as "30s" or "2 min". A bare number counts seconds.
std::optional<double> parse_seconds(std::string_view text);

}  // namespace textune
