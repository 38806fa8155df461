#include "data/json_text.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace textune {

void append_json_quoted(std::string& line, std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    line.append(1, '"').append(text) += '"';
  } else {
    line += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

std::string json_quoted(std::string_view text) {
  std::string line;
  append_json_quoted(line, text);
  return line;
}

std::string json_number(double value) {
  return std::isfinite(value) ? fmt::to_string(value) : "null";
}

}  // namespace textune
