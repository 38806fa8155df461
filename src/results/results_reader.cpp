#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <utility>

#include "data/input_file.hpp"
#include "results/json_parser.hpp"
#include "results/named_files.hpp"
#include "results/results_fields.hpp"

namespace textune {
namespace {

/// A value that the schema forbids. Each level that it passes through adds its key in front.
struct BadValue : InputError {
  using InputError::InputError;
};

void expect_value(bool holds, JsonValue json, std::string_view wanted) {
  if (holds) return;
  throw BadValue(fmt::format(": expected {}, found {:.40}", wanted, simdjson::minify(json)));
}

template <class T>
T value_as(JsonValue json, std::string_view wanted) {
  T value{};
  expect_value(json.get(value) == simdjson::SUCCESS, json, wanted);
  return value;
}

/// Returns an empty text for anything but a string.
std::string_view text_of(JsonValue json) {
  return json.is_string() ? std::string_view(json) : std::string_view();
}

template <class Enum>
Enum enum_from_json(JsonValue json) {
  if (const auto value = from_name<Enum>(text_of(json))) return *value;
  expect_value(false, json, fmt::format("one of {}", fmt::join(names_of(Enum{}), " ")));
  return {};
}

template <class Integer>
Integer integer_from_json(JsonValue json) {
  std::int64_t whole = 0;
  if (json.get(whole) == simdjson::SUCCESS && std::in_range<Integer>(whole)) {
    return static_cast<Integer>(whole);
  }
  // Data frames turn whole numbers into floats, so 4096.0 counts.
  const auto number = value_as<double>(json, "a whole number");
  const auto limit = static_cast<double>(std::numeric_limits<Integer>::max());
  expect_value(number == std::floor(number) && std::abs(number) < limit, json, "a whole number");
  return static_cast<Integer>(number);
}

/// Keys that are left out or null keep their defaults, and unknown keys are passed over.
class RecordReader {
 public:
  explicit RecordReader(JsonValue record) : record_(record) {
    expect_value(record.is_object(), record, "an object");
  }

  void operator()(std::string_view key, auto& value) {
    try {
      if (const auto json = find_member(record_, key)) get(*json, value);
    } catch (const BadValue& error) {
      throw BadValue(fmt::format(".{}{}", key, error.what()));
    }
  }
  void required(std::string_view key, auto& value) {
    if (!find_member(record_, key)) throw BadValue(fmt::format(".{}: is missing", key));
    (*this)(key, value);
  }
  void object(std::string_view key, std::string& json_text) {
    const auto json = find_member(record_, key);
    if (json && !json->is_object()) throw BadValue(fmt::format(".{}: expected an object", key));
    json_text = json ? simdjson::minify(*json) : "{}";
  }
  void nullable(std::string_view key, auto& value, bool /*unmeasured*/) { (*this)(key, value); }

  template <class T>
  static void get(JsonValue json, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      value = value_as<std::string_view>(json, "a string");
    } else if constexpr (std::is_same_v<T, bool>) {
      value = value_as<bool>(json, "true or false");
    } else if constexpr (std::is_same_v<T, double>) {
      value = value_as<double>(json, "a number");
    } else if constexpr (std::is_integral_v<T>) {
      value = integer_from_json<T>(json);
    } else if constexpr (std::is_enum_v<T>) {
      value = enum_from_json<T>(json);
    } else if constexpr (requires { value.has_value(); }) {
      get(json, value.emplace());
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (const auto entry : value_as<simdjson::dom::object>(json, "an object")) {
        get_entry(entry.key, entry.value, value);
      }
    } else if constexpr (requires { value.begin(); }) {
      get_items(json, value);
    } else {
      RecordReader reader(json);
      visit_fields(value, reader);
    }
  }

 private:
  static void get_items(JsonValue json, auto& items) {
    const auto list = value_as<simdjson::dom::array>(json, "a list");
    // simdjson's own count of a list stops at 2^24.
    const auto count = static_cast<std::size_t>(std::distance(list.begin(), list.end()));
    if constexpr (requires { items.resize(0); }) items.resize(count);
    if (count != items.size()) throw BadValue(fmt::format(": expected {} items", items.size()));
    auto place = items.begin();
    for (const JsonValue item : list) get(item, *place++);
  }
  template <class T>
  static void get_entry(std::string_view key, JsonValue json, std::map<std::string, T>& entries) {
    get(json, entries[std::string(key)]);
  }
  static void get_entry(std::string_view key, JsonValue json,
                        std::map<Feature, std::string>& entries) {
    if (const auto feature = from_name<Feature>(key)) get(json, entries[*feature]);
  }

  JsonValue record_;
};

/// A case's id is its problem's, then its variant's, which starts with the storage.
std::string implied_problem_id(const Case& measured, JsonValue json) {
  const auto variant = find_member(json, "variant");
  if (const auto storage = variant ? find_member(*variant, "storage") : std::nullopt) {
    const auto cut = measured.id.rfind(fmt::format("/{}", text_of(*storage)));
    if (cut != std::string::npos && cut > 0) return measured.id.substr(0, cut);
  }
  return measured.problem;
}

template <class Record>
Record record_from_json(JsonValue json) {
  Record record;
  RecordReader::get(json, record);
  return record;
}

Case case_from_json(JsonValue json) {
  auto measured = record_from_json<Case>(json);
  if (std::ranges::any_of(measured.samples_ms, [](double ms) { return ms < 0; })) {
    throw BadValue(".samples_ms: a time is negative");
  }
  if (measured.time_ms == 0 && !measured.samples_ms.empty()) {
    std::vector<double> sorted = measured.samples_ms;
    std::ranges::sort(sorted);
    measured.time_ms = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
  }
  if (measured.problem_id.empty()) measured.problem_id = implied_problem_id(measured, json);
  return measured;
}

/// A results file in parts that are parsed one at a time. All of it at once would take five times
/// its size in memory.
struct ResultsParts {
  std::vector<std::string_view> cases;
  std::vector<std::string_view> best;
  std::string outline;  ///< The file with `{}` in the place of each of those records.
};

/// This only finds the records. Their text, and the outline's, is checked when it is parsed.
ResultsParts split_results(std::string& text) try {
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document document = parser.iterate(text.data(), text.size(), text.capacity());
  ResultsParts parts;
  const char* rest = text.data();
  for (simdjson::ondemand::field member : document.get_object()) {
    const std::string_view key = member.unescaped_key();
    if (key != "cases" && key != "best") continue;
    if (member.value().type() != simdjson::ondemand::json_type::array) continue;
    for (simdjson::ondemand::value item : member.value().get_array()) {
      if (item.type() != simdjson::ondemand::json_type::object) continue;
      const std::string_view record = simdjson::to_json_string(item);
      (key == "cases" ? parts.cases : parts.best).push_back(record);
      parts.outline.append(rest, record.data()).append("{}");
      rest = record.data() + record.size();
    }
  }
  parts.outline.append(rest, text.c_str() + text.size());
  return parts;
} catch (const simdjson::simdjson_error&) {
  throw InputError("is not a results file: it is not a JSON object");
}

template <class Record>
std::vector<Record> parse_records(std::string_view list, const std::vector<std::string_view>& texts,
                                  Record (*convert)(JsonValue)) {
  JsonParser parser;
  std::vector<Record> records;
  try {
    for (const std::string_view text : texts) records.push_back(convert(parser.parse(text)));
  } catch (const BadValue& error) {
    throw InputError(fmt::format("{}[{}]{}", list, records.size(), error.what()));
  }
  return records;
}

/// Returns an empty text for the version that this build reads. Throws for a foreign file.
std::string newer_results_version(JsonValue root) {
  const auto schema = find_member(root, "schema");
  if (schema && text_of(*schema) == code_facts_schema)
    throw InputError("holds the compiler's facts from `check -o`, and no times");
  if (!schema || text_of(*schema) != results_schema) {
    throw InputError(
        fmt::format(R"(is not a results file: its "schema" is not "{}")", results_schema));
  }
  const auto version = find_member(root, "version");
  const double number = version && version->is_number() ? double(*version) : 0;
  if (number < results_version) throw InputError("version: expected 1");
  return number > results_version ? simdjson::minify(*version) : "";
}

void link_winners_to_cases(Results& results) {
  const auto linked = [](const Best& best) {
    return !best.device.empty() && !best.problem_id.empty();
  };
  if (std::ranges::all_of(results.best, linked)) return;
  std::unordered_map<std::string_view, std::vector<const Case*>> by_id;
  for (const Case& measured : results.cases) by_id[measured.id].push_back(&measured);
  for (Best& best : results.best) {
    // Where devices share an id, the winners are taken to be in the order of their cases.
    auto& candidates = by_id[best.case_id];
    const auto found = std::ranges::find_if(candidates, [&](const Case* measured) {
      return best.device.empty() || best.device == measured->device;
    });
    if (found == candidates.end()) continue;
    best.device = (*found)->device;
    if (best.problem_id.empty()) best.problem_id = (*found)->problem_id;
    candidates.erase(found);
  }
}

/// Plans divide by these, and hold them in an int.
void check_alignments(const DeviceInfo& device) {
  constexpr std::int64_t most_bytes = 1 << 30;
  for (const std::int64_t bytes :
       {device.limits.base_alignment_bytes, device.limits.pitch_alignment_bytes,
        device.limits.base_alignment_texels, device.limits.pitch_alignment_texels}) {
    if (bytes >= 1 && bytes <= most_bytes) continue;
    throw InputError(fmt::format("device {}: limits: expected an alignment from 1 to {}, found {}",
                                 json_quoted(device.id), most_bytes, bytes));
  }
}

bool is_list_of_objects(JsonValue json) {
  if (!json.is_array()) return false;
  const simdjson::dom::array list = json;
  return std::all_of(list.begin(), list.end(), [](JsonValue item) { return item.is_object(); });
}

Results collect_results(JsonValue outline, const ResultsParts& parts) {
  Results results{.cases = parse_records("cases", parts.cases, case_from_json),
                  .best = parse_records("best", parts.best, record_from_json<Best>)};
  for (const std::string_view key : {"cases", "best"}) {
    const auto list = find_member(outline, key);
    if (list ? is_list_of_objects(*list) : key == "best") continue;
    throw InputError(fmt::format("{}: expected a list of objects", key));
  }
  try {
    RecordReader::get(outline, results);
  } catch (const BadValue& error) {
    throw InputError(error.what() + 1);
  }
  for (const DeviceRecord& device : results.devices) check_alignments(device.info);
  link_winners_to_cases(results);
  return results;
}

/// Broken JSON is the first thing to mend, and only the whole text gives the line where it is.
std::string best_explanation(std::string_view text, const InputError& found) try {
  check_json(text);
  return found.what();
} catch (const InputError& broken) {
  return broken.what();
}

}  // namespace

Results parse_results(std::string text, const std::filesystem::path& origin) {
  // A file system may fill a file up with zeros.
  text.erase(text.find_last_not_of('\0') + 1);
  std::string version;
  try {
    const ResultsParts parts = split_results(text);
    JsonParser parser;
    const JsonValue outline = parser.parse(parts.outline);
    version = newer_results_version(outline);
    if (version.empty()) return collect_results(outline, parts);
  } catch (const InputError& error) {
    throw file_error(origin, "{}; give a whole file that sweep, tune, rerun or merge wrote",
                     best_explanation(text, error));
  }
  throw file_error(origin,
                   "is of version {}, newer than the version {} that this textune reads; "
                   "upgrade textune",
                   version, results_version);
}

Results read_results(const std::filesystem::path& path) {
  Results results = parse_results(read_text_file(path, max_results_bytes), path);
  const PathBase base(path);
  ProblemPaths paths([&](const std::string& stored) { return base.resolved(stored); });
  for (Case& measured : results.cases) measured.problem = paths.rewritten(measured.problem);
  for (FileRecord& file : results.files) file.path = base.resolved(file.path);
  return results;
}

CodeFacts read_code_facts(const std::filesystem::path& path) {
  const std::string text = read_text_file(path, max_results_bytes);
  CodeFacts facts;
  try {
    JsonParser parser;
    RecordReader reader(parser.parse(text));
    int version = 0;
    reader.required("version", version);
    if (version != code_facts_version)
      throw InputError(fmt::format("is of version {}, which this textune can't read", version));
    visit_fields(facts, reader);
    reader.required("cases", facts.cases);
  } catch (const InputError& error) {
    const std::string_view what = error.what();
    throw file_error(path, "{}; give a whole file that `check -o` wrote",
                     what.substr(what.starts_with('.') ? 1 : 0));
  }
  return facts;
}

Case parse_case(std::string_view text) { return case_from_json(JsonParser().parse(text)); }

Best parse_best(std::string_view text) { return record_from_json<Best>(JsonParser().parse(text)); }

DeviceRecord parse_device(std::string_view text) {
  return record_from_json<DeviceRecord>(JsonParser().parse(text));
}

}  // namespace textune
