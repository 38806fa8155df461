#include "results/json_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/error.hpp"

namespace textune {
namespace {

constexpr int max_json_depth = 64;
constexpr std::size_t max_record_bytes = std::size_t{256} << 20;

}  // namespace

// simdjson does not say where a mistake is, so the messages come from nlohmann_json.
void check_json(std::string_view text) try {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw InputError("is empty");
  const auto keep_nothing = [](int depth, auto /*event*/, auto& /*value*/) {
    if (depth <= max_json_depth) return false;
    throw InputError(fmt::format("is nested over {} deep", max_json_depth));
  };
  std::ignore = nlohmann::json::parse(text, keep_nothing);
} catch (const nlohmann::json::parse_error& error) {
  const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
  if (error.byte > text.size()) {
    throw InputError(fmt::format("is truncated: the JSON breaks off at line {}", line));
  }
  throw InputError(fmt::format("is not valid JSON at line {}", line));
} catch (const nlohmann::json::out_of_range&) {
  throw InputError("is not valid JSON: a number is too large");
}

JsonParser::JsonParser() {
  // simdjson's limit must not be the tighter one, and it counts the document as a level.
  if (parser_.allocate(0, max_json_depth + 2) != simdjson::SUCCESS) throw std::bad_alloc();
}

JsonValue JsonParser::parse(std::string_view text) {
  if (text.size() > max_record_bytes) {
    throw InputError(fmt::format("has over {} MiB in one record", max_record_bytes >> 20));
  }
  JsonValue root;
  if (parser_.parse(text.data(), text.size()).get(root) == simdjson::SUCCESS) return root;
  check_json(text);
  // The text is valid, so it has a whole number of over 64 bits. nlohmann_json makes that a float.
  return parser_.parse(nlohmann::ordered_json::parse(text).dump());
}

std::optional<JsonValue> find_member(JsonValue object, std::string_view key) {
  JsonValue member;
  if (object[key].get(member) != simdjson::SUCCESS || member.is_null()) return std::nullopt;
  return member;
}

}  // namespace textune
