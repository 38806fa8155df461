#include "run/budget.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

#include "model/error.hpp"

namespace textune {

Budget parse_budget(std::string_view text) {
  static const std::map<std::string, double> seconds_in{
      {"ms", 1e-3}, {"s", 1},        {"sec", 1},  {"seconds", 1}, {"m", 60},
      {"min", 60},  {"minutes", 60}, {"h", 3600}, {"hours", 3600}};
  double amount = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
  std::string unit;
  for (const unsigned char letter : text.substr(end - text.data())) {
    if (letter != ' ') unit += static_cast<char>(std::tolower(letter));
  }
  if (amount > 0 && amount < 1e15) {
    if (unit.empty() && amount == std::floor(amount)) {
      return {.evaluations = static_cast<std::int64_t>(amount)};
    }
    if (seconds_in.contains(unit)) return {.time_s = amount * seconds_in.at(unit)};
  }
  throw InputError(fmt::format(
      "--budget {}: give a count of variants above 0, such as 200, or a time, such as 60s or 5min",
      text));
}

std::string to_string(const Budget& budget) {
  if (budget.time_s) return fmt::format("{}s", *budget.time_s);
  return budget.evaluations ? std::to_string(*budget.evaluations) : "unlimited";
}

}  // namespace textune
