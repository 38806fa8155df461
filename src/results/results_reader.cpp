#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "data/input_file.hpp"
#include "results/json_tape.hpp"
#include "results/named_files.hpp"
#include "results/results_fields.hpp"

namespace textune {
namespace {

using TapeValue = JsonTape::Value;
using TapeKind = JsonTape::Kind;

/// A value that the schema forbids. Each level that it passes through adds its key in front.
struct BadValue : InputError {
  using InputError::InputError;
};

void expect_value(bool holds, TapeValue json, std::string_view wanted) {
  if (holds) return;
  std::string found;
  json.print(found);
  throw BadValue(fmt::format(": expected {}, found {:.40}", wanted, found));
}

template <class Enum>
Enum enum_from_json(TapeValue json) {
  if (const auto value = from_name<Enum>(json.text())) return *value;
  std::string names = "one of";
  for (const auto name : names_of(Enum{})) names += fmt::format(" {}", name);
  expect_value(false, json, names);
  return {};
}

template <class Integer>
Integer integer_from_json(TapeValue json) {
  expect_value(json.kind() == TapeKind::number, json, "a whole number");
  Integer value = 0;
  const auto [stop, error] = std::from_chars(json.text().begin(), json.text().end(), value);
  if (error == std::errc() && stop == json.text().end()) return value;
  // Data frames turn whole numbers into floats, so 4096.0 counts.
  const double number = json.number();
  const auto limit = static_cast<double>(std::numeric_limits<Integer>::max());
  expect_value(number == std::floor(number) && std::abs(number) < limit, json, "a whole number");
  return static_cast<Integer>(number);
}

/// Keys that are left out or null keep their defaults, and unknown keys are passed over.
class RecordReader {
 public:
  explicit RecordReader(TapeValue record) : record_(record) {
    expect_value(record.kind() == TapeKind::object, record, "an object");
  }

  void operator()(std::string_view key, auto& value) {
    try {
      if (const auto json = record_.find(key)) get(*json, value);
    } catch (const BadValue& error) {
      throw BadValue(fmt::format(".{}{}", key, error.what()));
    }
  }
  void required(std::string_view key, auto& value) {
    if (!record_.find(key)) throw BadValue(fmt::format(".{}: is missing", key));
    (*this)(key, value);
  }
  void object(std::string_view key, std::string& json_text) {
    const auto json = record_.find(key);
    if (json && json->kind() != TapeKind::object) {
      throw BadValue(fmt::format(".{}: expected an object", key));
    }
    if (json) json->print(json_text);
    if (!json) json_text = "{}";
  }
  void nullable(std::string_view key, auto& value, bool /*unmeasured*/) { (*this)(key, value); }

  template <class T>
  static void get(TapeValue json, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      expect_value(json.kind() == TapeKind::string, json, "a string");
      value = json.text();
    } else if constexpr (std::is_same_v<T, bool>) {
      expect_value(json.kind() == TapeKind::boolean, json, "true or false");
      value = json.number() != 0;
    } else if constexpr (std::is_same_v<T, double>) {
      expect_value(json.kind() == TapeKind::number, json, "a number");
      value = json.number();
    } else if constexpr (std::is_integral_v<T>) {
      value = integer_from_json<T>(json);
    } else if constexpr (std::is_enum_v<T>) {
      value = enum_from_json<T>(json);
    } else if constexpr (requires { value.has_value(); }) {
      get(json, value.emplace());
    } else if constexpr (requires { typename T::mapped_type; }) {
      expect_value(json.kind() == TapeKind::object, json, "an object");
      for (const TapeValue item : json) get_entry(item, value);
    } else if constexpr (requires { value.begin(); }) {
      get_items(json, value);
    } else {
      RecordReader reader(json);
      visit_fields(value, reader);
    }
  }

 private:
  static void get_items(TapeValue json, auto& items) {
    expect_value(json.kind() == TapeKind::array, json, "a list");
    std::size_t count = 0;
    for (TapeValue item = json.begin(); item != json.end(); ++item) ++count;
    if constexpr (requires { items.resize(0); }) items.resize(count);
    if (count != items.size()) throw BadValue(fmt::format(": expected {} items", items.size()));
    auto place = items.begin();
    for (const TapeValue item : json) get(item, *place++);
  }
  template <class T>
  static void get_entry(TapeValue json, std::map<std::string, T>& entries) {
    get(json, entries[std::string(json.key())]);
  }
  static void get_entry(TapeValue json, std::map<Feature, std::string>& entries) {
    if (const auto feature = from_name<Feature>(json.key())) get(json, entries[*feature]);
  }

  TapeValue record_;
};

/// A case's id is its problem's, then its variant's, which starts with the storage.
std::string implied_problem_id(const Case& measured, TapeValue json) {
  const auto variant = json.find("variant");
  if (const auto storage = variant ? variant->find("storage") : std::nullopt) {
    const auto cut = measured.id.rfind(fmt::format("/{}", storage->text()));
    if (cut != std::string::npos && cut > 0) return measured.id.substr(0, cut);
  }
  return measured.problem;
}

template <class Record>
Record record_from_json(TapeValue json) {
  Record record;
  RecordReader::get(json, record);
  return record;
}

Case case_from_json(TapeValue json) {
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

/// Converts each case as the parser finishes it, so that the tape never holds more than one.
struct CaseCollector {
  bool operator()(std::string_view list, TapeValue json) {
    if (list != "cases" && list != "best") return false;
    const std::size_t index = list == "cases" ? results.cases.size() : results.best.size();
    try {
      if (list == "cases") results.cases.push_back(case_from_json(json));
      if (list == "best") results.best.push_back(record_from_json<Best>(json));
    } catch (const BadValue& error) {
      // Kept for later: that the file is foreign or newer would be the better explanation.
      if (fault.empty()) fault = fmt::format("{}[{}]{}", list, index, error.what());
    }
    return true;
  }

  Results results;
  std::string fault;
};

/// Empty for the version that this build reads. Throws for a foreign file.
std::string newer_results_version(TapeValue root) {
  const auto schema = root.find("schema");
  if (!schema || schema->text() != results_schema) {
    throw InputError(
        fmt::format(R"(is not a results file: its "schema" is not "{}")", results_schema));
  }
  const auto version = root.find("version");
  if (version && version->number() > results_version) return std::string(version->text());
  if (!version || version->number() != results_version) throw InputError("version: expected 1");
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

Results collect_results(TapeValue root, CaseCollector& collected) {
  if (!collected.fault.empty()) throw InputError(collected.fault);
  for (const char* list : {"cases", "best"}) {
    const auto rest = root.find(list);
    if (!rest && list == std::string_view("best")) continue;
    if (!rest || rest->kind() != TapeKind::array || rest->begin() != rest->end()) {
      throw InputError(fmt::format("{}: expected a list of objects", list));
    }
  }
  try {
    RecordReader::get(root, collected.results);
  } catch (const BadValue& error) {
    throw InputError(error.what() + 1);
  }
  for (const DeviceRecord& device : collected.results.devices) check_alignments(device.info);
  link_winners_to_cases(collected.results);
  return std::move(collected.results);
}

}  // namespace

Results parse_results(std::string_view text, const std::filesystem::path& origin) {
  std::string version;
  try {
    CaseCollector collector;
    const JsonTape tape(text, std::ref(collector));
    version = newer_results_version(tape.root());
    if (version.empty()) return collect_results(tape.root(), collector);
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
  Results results = parse_results(read_text_file(path, max_results_bytes), path);
  const PathBase base(path);
  ProblemPaths paths([&](const std::string& stored) { return base.resolved(stored); });
  for (Case& measured : results.cases) measured.problem = paths.rewritten(measured.problem);
  for (FileRecord& file : results.files) file.path = base.resolved(file.path);
  return results;
}

Case parse_case(std::string_view text) { return case_from_json(JsonTape(text).root()); }

Best parse_best(std::string_view text) { return record_from_json<Best>(JsonTape(text).root()); }

DeviceRecord parse_device(std::string_view text) {
  return record_from_json<DeviceRecord>(JsonTape(text).root());
}

}  // namespace textune
