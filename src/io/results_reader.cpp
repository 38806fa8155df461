#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "io/input_file.hpp"
#include "io/results_fields.hpp"

namespace textune {
namespace {

using ResultsJson = nlohmann::ordered_json;

constexpr int max_results_depth = 64;
constexpr std::int64_t max_results_bytes = std::int64_t{1} << 30;

/// A value that the schema forbids. Each level that it passes through adds its key in front.
struct BadValue : InputError {
  using InputError::InputError;
};

void expect_value(bool holds, const ResultsJson& json, std::string_view wanted) {
  if (holds) return;
  const std::string found =
      json.is_structured() ? json.type_name() : json.dump(-1, ' ', true).substr(0, 40);
  throw BadValue(fmt::format(": expected {}, found {}", wanted, found));
}

template <class Enum>
Enum enum_from_json(const ResultsJson& json) {
  if (json.is_string()) {
    if (const auto value = from_name<Enum>(json.get_ref<const std::string&>())) return *value;
  }
  std::string names = "one of";
  for (const auto name : names_of(Enum{})) names += fmt::format(" {}", name);
  expect_value(false, json, names);
  return {};
}

template <class Integer>
Integer integer_from_json(const ResultsJson& json) {
  // Data frames turn whole numbers into floats, so 4096.0 counts.
  const double number = json.is_number() ? json.get<double>() : 0.5;
  const auto limit = static_cast<double>(std::numeric_limits<Integer>::max());
  const bool fits = json.is_number_integer() ? std::abs(number) <= limit : std::abs(number) < limit;
  expect_value(number == std::floor(number) && fits, json, "a whole number");
  return json.get<Integer>();
}

/// Keys that are left out or null keep their defaults, and unknown keys are passed over.
class RecordReader {
 public:
  explicit RecordReader(const ResultsJson& record) : record_(record) {
    expect_value(record.is_object(), record, "an object");
  }

  void operator()(std::string_view key, auto& value) {
    const ResultsJson* json = find(key);
    try {
      if (json != nullptr) get(*json, value);
    } catch (const BadValue& error) {
      throw BadValue(fmt::format(".{}{}", key, error.what()));
    }
  }
  void required(std::string_view key, auto& value) {
    if (find(key) == nullptr) throw BadValue(fmt::format(".{}: is missing", key));
    (*this)(key, value);
  }
  void object(std::string_view key, std::string& json_text) {
    const ResultsJson* json = find(key);
    if (json != nullptr && !json->is_object()) {
      throw BadValue(fmt::format(".{}: expected an object, found {}", key, json->type_name()));
    }
    json_text = json == nullptr ? "{}" : json->dump();
  }
  void nullable(std::string_view key, auto& value, bool /*unmeasured*/) { (*this)(key, value); }

  template <class T>
  static void get(const ResultsJson& json, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      expect_value(json.is_string(), json, "a string");
      value = json.get_ref<const std::string&>();
    } else if constexpr (std::is_same_v<T, bool>) {
      expect_value(json.is_boolean(), json, "true or false");
      value = json.get<bool>();
    } else if constexpr (std::is_same_v<T, double>) {
      expect_value(json.is_number(), json, "a number");
      value = json.get<double>();
    } else if constexpr (std::is_integral_v<T>) {
      value = integer_from_json<T>(json);
    } else if constexpr (std::is_enum_v<T>) {
      value = enum_from_json<T>(json);
    } else if constexpr (requires { value.has_value(); }) {
      get(json, value.emplace());
    } else if constexpr (requires { typename T::mapped_type; }) {
      expect_value(json.is_object(), json, "an object");
      for (const auto& item : json.items()) get_entry(item.key(), item.value(), value);
    } else if constexpr (requires { value.begin(); }) {
      expect_value(json.is_array(), json, "a list");
      if constexpr (requires { value.resize(0); }) value.resize(json.size());
      if (json.size() != value.size()) throw BadValue(": has the wrong number of items");
      for (std::size_t i = 0; i < value.size(); ++i) get(json[i], value[i]);
    } else {
      RecordReader reader(json);
      visit_fields(value, reader);
    }
  }

 private:
  template <class T>
  static void get_entry(const std::string& key, const ResultsJson& json,
                        std::map<std::string, T>& entries) {
    get(json, entries[key]);
  }
  static void get_entry(const std::string& key, const ResultsJson& json,
                        std::map<Feature, std::string>& entries) {
    if (const auto feature = from_name<Feature>(key)) get(json, entries[*feature]);
  }

  [[nodiscard]] const ResultsJson* find(std::string_view key) const {
    for (const auto& [name, json] : record_.get_ref<const ResultsJson::object_t&>()) {
      if (name == key) return json.is_null() ? nullptr : &json;
    }
    return nullptr;
  }

  const ResultsJson& record_;
};

/// A case's id is its problem's, then its variant's, which starts with the storage.
std::string implied_problem_id(const Case& measured, const ResultsJson& json) {
  const ResultsJson variant = json.value("variant", ResultsJson());
  const ResultsJson storage = variant.contains("storage") ? variant["storage"] : ResultsJson();
  if (storage.is_string()) {
    const auto cut = measured.id.rfind("/" + storage.get<std::string>());
    if (cut != std::string::npos && cut > 0) return measured.id.substr(0, cut);
  }
  return measured.problem;
}

template <class Record>
Record record_from_json(const ResultsJson& json) {
  Record record;
  RecordReader::get(json, record);
  return record;
}

Case case_from_json(const ResultsJson& json) {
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

/// `keep` sees each finished value with its depth, and may take it out of the tree.
ResultsJson parse_results_json(std::string_view text, const ResultsJson::parser_callback_t& keep) {
  try {
    return ResultsJson::parse(text, [&](int depth, auto event, ResultsJson& json) {
      if (depth > max_results_depth) {
        throw InputError(fmt::format("nested over {} deep", max_results_depth));
      }
      return !keep || keep(depth, event, json);
    });
  } catch (const ResultsJson::parse_error& error) {
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw InputError("is empty");
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    if (error.byte > text.size()) {
      throw InputError(fmt::format("is truncated: the JSON breaks off at line {}", line));
    }
    throw InputError(fmt::format("is not valid JSON at line {}", line));
  } catch (const ResultsJson::out_of_range&) {
    throw InputError("holds a number too large for a double");
  }
}

/// Converts each case as the parser finishes it, so that the tree never holds more than one.
struct CaseCollector {
  bool operator()(int depth, ResultsJson::parse_event_t event, ResultsJson& json) {
    using enum ResultsJson::parse_event_t;
    if (depth == 1 && event == key) list = json.get<std::string>();
    if (depth != 2 || event != object_end || (list != "cases" && list != "best")) return true;
    const std::size_t index = list == "cases" ? results.cases.size() : results.best.size();
    try {
      if (list == "cases") results.cases.push_back(case_from_json(json));
      if (list == "best") results.best.push_back(record_from_json<Best>(json));
    } catch (const BadValue& error) {
      // Kept for later: that the file is foreign or newer would be the better explanation.
      if (fault.empty()) fault = fmt::format("{}[{}]{}", list, index, error.what());
    }
    return false;
  }

  Results results;
  std::string list;
  std::string fault;
};

/// Empty for the version that this build reads. Throws for a foreign file.
std::string newer_results_version(const ResultsJson& root) {
  if (!root.is_object() || root.value("schema", ResultsJson()) != std::string(results_schema)) {
    throw InputError(
        fmt::format(R"(is not a results file: its "schema" is not "{}")", results_schema));
  }
  const ResultsJson version = root.value("version", ResultsJson());
  if (version.is_number() && version.get<double>() > results_version) return version.dump();
  if (version != results_version) throw InputError("version: expected 1");
  return "";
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

Results collect_results(const ResultsJson& root, CaseCollector& collected) {
  if (!collected.fault.empty()) throw InputError(collected.fault);
  for (const char* list : {"cases", "best"}) {
    if (!root.contains(list) && list == std::string_view("best")) continue;
    if (root.value(list, ResultsJson()) != ResultsJson::array()) {
      throw InputError(fmt::format("{}: expected a list of objects", list));
    }
  }
  try {
    RecordReader::get(root, collected.results);
  } catch (const BadValue& error) {
    throw InputError(error.what() + 1);
  }
  link_winners_to_cases(collected.results);
  return std::move(collected.results);
}

}  // namespace

Results parse_results(std::string_view text, const std::filesystem::path& origin) {
  std::string version;
  try {
    CaseCollector collector;
    const ResultsJson root = parse_results_json(text, std::ref(collector));
    version = newer_results_version(root);
    if (version.empty()) return collect_results(root, collector);
  } catch (const InputError& error) {
    throw file_error(origin, "{}; give a whole file that sweep, tune, rerun or merge wrote",
                     error.what());
  }
  throw file_error(origin,
                   "is of version {}, newer than the version {} that this textune reads; "
                   "upgrade textune",
                   version, results_version);
}

Results read_results(const std::filesystem::path& path) {
  return parse_results(read_text_file(path, max_results_bytes), path);
}

Case parse_case(std::string_view text) { return case_from_json(parse_results_json(text, {})); }

Best parse_best(std::string_view text) {
  return record_from_json<Best>(parse_results_json(text, {}));
}

DeviceRecord parse_device(std::string_view text) {
  return record_from_json<DeviceRecord>(parse_results_json(text, {}));
}

}  // namespace textune
