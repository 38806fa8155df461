#pragma once

#include <simdjson.h>

#include <optional>
#include <string_view>

// Results and histories are read with simdjson, since nlohmann_json takes several times as long
// over 100,000 cases. All other JSON is small, and nlohmann_json reads it.
namespace textune {

using JsonValue = simdjson::dom::element;

/// Throws InputError unless the text is JSON. The message follows a file's name: "is truncated...".
void check_json(std::string_view text);

class JsonParser {
 public:
  JsonParser();
  /// The value lasts until the next call. Throws InputError as `check_json` does.
  JsonValue parse(std::string_view text);

 private:
  simdjson::dom::parser parser_;
};

/// Returns nothing where there is no such member, or it is null.
std::optional<JsonValue> find_member(JsonValue object, std::string_view key);

}  // namespace textune
