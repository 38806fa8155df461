#include "data/column_names.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace textune {
namespace {

/// In lower case, parted at every other character and at a capital that follows a small letter.
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words(1);
  unsigned char before = ' ';
  for (const unsigned char letter : name) {
    // The last byte of either character for micro.
    const bool micro = (before == 0xc2 && letter == 0xb5) || (before == 0xce && letter == 0xbc);
    const bool parts =
        std::isalpha(letter) == 0 || (std::isupper(letter) != 0 && std::islower(before) != 0);
    if (parts && !words.back().empty()) words.emplace_back();
    if (micro) words.back() += 'u';
    if (std::isalpha(letter) != 0) words.back() += static_cast<char>(std::tolower(letter));
    before = letter;
  }
  return words;
}

}  // namespace

ColumnMeaning column_meaning(std::string_view name) {
  const std::vector<std::string> words = words_of_name(name);
  const auto has = [&](std::initializer_list<std::string_view> wanted) {
    return std::ranges::find_first_of(words, wanted) != words.end();
  };
  const auto has_part = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(words, [&](const std::string& word) {
      return std::ranges::any_of(
          parts, [&](std::string_view part) { return word.find(part) != std::string::npos; });
    });
  };
  ColumnMeaning meaning;
  if (words.size() > 1 && has({"s"})) meaning.units_per_ms = 1e-3;
  if (has({"sec", "secs", "second", "seconds"})) meaning.units_per_ms = 1e-3;
  if (has({"ms", "msec", "millis", "milliseconds"})) meaning.units_per_ms = 1;
  if (has({"us", "usec", "micros", "microseconds"})) meaning.units_per_ms = 1e3;
  if (has({"ns", "nsec", "nanos", "nanoseconds"})) meaning.units_per_ms = 1e6;
  meaning.says_time =
      has({"time", "times", "runtime", "walltime", "duration", "latency", "elapsed"});

  // "GB/s" and "items_per_second" are rates, but "ms/launch" and "time / ms" are times.
  const bool divides = name.find('/') != std::string_view::npos || has({"per"});
  const bool per_time = divides && meaning.units_per_ms && !meaning.says_time && words.size() > 1 &&
                        !column_meaning(words.front()).units_per_ms && words.front() != "s";
  using enum ColumnMeaning::Kind;
  if (per_time || has_part({"flop", "bandwidth", "throughput", "speed", "efficiency"}) ||
      has({"perf", "performance", "rate", "score", "fps", "gbps", "gbs", "bw", "gops", "tops",
           "ipc", "fitness"})) {
    if (!meaning.says_time) return {rate};
  }
  if (meaning.says_time || meaning.units_per_ms) {
    const bool other =
        has_part({"compil", "build", "overhead", "verif", "valid", "transfer", "setup", "search",
                  "strategy", "framework", "benchmark", "tuning", "limit", "timeout"}) ||
        has({"std", "stdev", "stddev", "sd", "variance", "step", "steps", "tile", "block"});
    meaning.kind = other ? overhead : time;
  } else if (has_part({"register", "occupancy", "spill", "memory", "utili", "energy", "temperature",
                       "timestamp"}) ||
             has({"regs", "nregs", "smem", "bytes", "count", "size", "power", "watts", "error",
                  "accuracy", "status", "clock"})) {
    meaning.kind = resource;
  }
  return meaning;
}

}  // namespace textune
