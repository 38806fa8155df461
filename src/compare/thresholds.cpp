#include "compare/thresholds.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "data/csv_records.hpp"
#include "data/input_file.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

constexpr std::int64_t max_thresholds_bytes = 1 << 20;
constexpr std::string_view thresholds_example = R"({"*": "10%", "warp/*": "25%", "x*": "ignore"})";

nlohmann::json parse_thresholds_file(const std::filesystem::path& file) {
  using Json = nlohmann::json;
  const std::string text = read_text_file(file, max_thresholds_bytes);
  std::set<std::string> patterns;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& json) {
    if (depth > 1) throw file_error(file, "has nested values; write it as {}", thresholds_example);
    if (event == Json::parse_event_t::key && !patterns.insert(json.get<std::string>()).second) {
      throw file_error(file, "{} is given twice; keep one", in_quotes(json.get<std::string>()));
    }
    return true;
  };
  try {
    return Json::parse(text, check, true, true);
  } catch (const Json::parse_error& error) {
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    throw file_error(file, "line {} is not valid JSON; write it as {}", line, thresholds_example);
  } catch (const Json::out_of_range&) {
    throw file_error(file, "a number is too large; write it as {}", thresholds_example);
  }
}

}  // namespace

double parse_threshold(std::string_view text, std::string_view subject) {
  std::string digits(text);
  std::erase(digits, ' ');
  const bool percent = digits.ends_with('%');
  if (percent) digits.pop_back();
  const std::optional<double> value = parse_decimal(digits);
  if (!value || !std::isfinite(*value) || *value < 0) {
    throw InputError(fmt::format("{}: {} is not a threshold; give a percentage such as 10%",
                                 subject, in_quotes(text)));
  }
  if (!percent && *value >= 1 && *value < 2) {
    throw InputError(fmt::format("{}: {} could be a ratio, a share or a percentage; add a % sign",
                                 subject, in_quotes(text)));
  }
  return percent || *value >= 2 ? *value / 100 : *value;
}

bool matches_case(const std::string& pattern, const std::string& id,
                  const std::string& problem_id) {
  return pattern == id || ::fnmatch(pattern.c_str(), id.c_str(), 0) == 0 ||
         ::fnmatch(pattern.c_str(), problem_id.c_str(), 0) == 0;
}

std::optional<double> Thresholds::of(const std::string& id, const std::string& problem_id) const {
  const ThresholdRule* chosen = nullptr;
  const auto rank = [](const ThresholdRule& rule) {
    return std::pair(rule.pattern.size(), -rule.threshold.value_or(HUGE_VAL));
  };
  for (const ThresholdRule& rule : rules) {
    if (chosen != nullptr && rank(rule) <= rank(*chosen)) continue;
    if (matches_case(rule.pattern, id, problem_id)) chosen = &rule;
  }
  return chosen == nullptr ? fallback : chosen->threshold;
}

std::vector<ThresholdRule> read_threshold_rules(const std::filesystem::path& file) {
  const nlohmann::json root = parse_thresholds_file(file);
  if (!root.is_object()) {
    throw file_error(file, "is not a JSON object; write it as {}", thresholds_example);
  }
  std::vector<ThresholdRule> rules;
  for (const auto& item : root.items()) {
    const auto& value = item.value();
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    rules.push_back({item.key()});
    if (same_name(text, "ignore")) continue;
    rules.back().threshold = parse_threshold(text, file.string() + ": " + in_quotes(item.key()));
  }
  return rules;
}

}  // namespace textune
