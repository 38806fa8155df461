#include "run/budget.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

#include "model/error.hpp"

namespace textune {

namespace {

struct Quantity {
  double amount = 0;
  std::string unit;  ///< In lower case, without spaces.
};

Quantity split_quantity(std::string_view text) {
  Quantity quantity;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), quantity.amount).ptr;
  for (const unsigned char letter : text.substr(end - text.data())) {
    if (letter != ' ') quantity.unit += static_cast<char>(std::tolower(letter));
  }
  return quantity;
}

}  // namespace

std::optional<double> parse_seconds(std::string_view text) {
  static const std::map<std::string, double> seconds_in{
      {"", 1},   {"ms", 1e-3}, {"s", 1},        {"sec", 1},  {"seconds", 1},
      {"m", 60}, {"min", 60},  {"minutes", 60}, {"h", 3600}, {"hours", 3600}};
  const auto [amount, unit] = split_quantity(text);
  if (std::isnan(amount) || amount <= 0 || !seconds_in.contains(unit)) return std::nullopt;
  return amount * seconds_in.at(unit);
}

Budget parse_budget(std::string_view text) {
  const auto [amount, unit] = split_quantity(text);
  if (const auto seconds = parse_seconds(text); seconds && amount < 1e15) {
    if (!unit.empty()) return {.time_s = seconds};
    if (amount == std::floor(amount)) return {.evaluations = static_cast<std::int64_t>(amount)};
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
