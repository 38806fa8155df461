// For autotuners, which see a case as a point among tunable parameters.
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "data/json_text.hpp"
#include "results/export/flat_json.hpp"
#include "results/export/writers.hpp"

namespace textune {
namespace {

/// By Status.
constexpr auto t4_invalidities =
    std::to_array<std::string_view>({"correct", "constraints", "correctness", "correctness",
                                     "correct", "compile", "runtime", "timeout"});
constexpr auto kernel_tuner_errors = std::to_array<std::string_view>(
    {"", "InvalidConfig", "RuntimeFailedConfig", "InvalidConfig", "", "CompilationFailedConfig",
     "RuntimeFailedConfig", "RuntimeFailedConfig"});

/// A dropped case has a time, if a rough one. Without samples it is as good as never tried.
std::size_t outcome_of(const Case& measured) {
  const bool right = measured.status == Status::ok || measured.status == Status::dropped;
  return static_cast<std::size_t>(right && measured.samples_ms.empty() ? Status::unsupported
                                                                       : measured.status);
}

/// Reads "16x16x1". Sides that are left out are 1.
std::array<std::int64_t, 3> sides_of(std::string_view text) {
  std::array<std::int64_t, 3> sides{0, 1, 1};
  const char* at = text.data();
  for (std::int64_t& side : sides) {
    if (at == text.data() + text.size()) break;
    at = std::from_chars(at + (*at == 'x' ? 1 : 0), text.data() + text.size(), side).ptr;
  }
  return sides;
}

std::string value_json(const FlatValue& value) {
  return value.is_text ? json_quoted(value.text) : value.text;
}

/// The variant's settings, after the device and the problem where the file has several.
class Configurations {
 public:
  explicit Configurations(const Results& results)
      : several_devices_(results.devices.size() > 1),
        several_problems_(std::ranges::any_of(results.cases, [&](const Case& measured) {
          return measured.problem != results.cases.front().problem;
        })) {}

  [[nodiscard]] std::vector<FlatValue> of(const Case& measured) const {
    std::vector<FlatValue> values;
    if (several_devices_) values.push_back({"device", measured.device, true});
    if (several_problems_) {
      values.push_back(
          {"problem", measured.problem_id.empty() ? measured.id : measured.problem_id, true});
    }
    for (FlatValue& value : flattened(measured.variant)) {
      if (value.key == "block") {
        const auto sides = sides_of(value.text);
        for (int axis = 0; axis < 3; ++axis) {
          values.push_back(
              {fmt::format("block_size_{}", "xyz"[axis]), std::to_string(sides[axis])});
        }
        continue;
      }
      // Kernel Tuner passes each value to the compiler as a macro.
      std::ranges::replace(value.key, '.', '_');
      if (!value.is_text && value.text == "true") value.text = "1";
      if (!value.is_text && (value.text == "false" || value.text.empty())) value.text = "0";
      values.push_back(std::move(value));
    }
    return values;
  }

 private:
  bool several_devices_;
  bool several_problems_;
};

std::string device_names(const Results& results) {
  std::vector<std::string_view> names;
  for (const DeviceRecord& device : results.devices) names.emplace_back(device.info.name);
  return fmt::format("{}", fmt::join(names, "; "));
}

std::string t4_measurements(const Case& measured) {
  std::vector<std::string> list;
  const auto add = [&](std::string_view name, const std::string& json, std::string_view unit) {
    if (json == "null") return;
    list.push_back(JsonMembers().text("name", name).raw("value", json).text("unit", unit).object());
  };
  if (!measured.samples_ms.empty()) {
    add("time", json_number(measured.time_ms), "ms");
    add("setup_time", json_number(measured.setup_ms), "ms");
    add("extra_memory", std::to_string(measured.extra_bytes), "bytes");
  }
  if (measured.max_error) add("max_error", json_number(*measured.max_error), "");
  if (!measured.reason.empty()) add("reason", json_quoted(measured.reason), "");
  return fmt::format("[{}]", fmt::join(list, ","));
}

/// Every parameter that any case has, with its values as JSON, both in the order first met.
class TuneParameters {
 public:
  void add_names(const std::vector<FlatValue>& configuration) {
    for (const FlatValue& value : configuration) {
      if (std::ranges::count(names_, value.key) == 0) names_.push_back(value.key);
    }
    values_.resize(names_.size());
  }

  /// One value for each name, with 0 for a setting that the case lacks.
  std::vector<FlatValue> add_point(const std::vector<FlatValue>& configuration) {
    std::vector<FlatValue> point;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const auto found = std::ranges::find(configuration, names_[i], &FlatValue::key);
      point.push_back(found != configuration.end() ? *found : FlatValue{names_[i], "0"});
      const std::string json = value_json(point.back());
      if (seen_.emplace(i, json).second) values_[i].push_back(json);
    }
    return point;
  }

  void write(JsonMembers& file) const {
    std::vector<std::string> keys;
    JsonMembers lists;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      keys.push_back(json_quoted(names_[i]));
      lists.list(names_[i], values_[i]);
    }
    file.list("tune_params_keys", keys).raw("tune_params", lists.object());
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> values_;
  std::set<std::pair<std::size_t, std::string>> seen_;
};

void add_cache_entry(const std::vector<FlatValue>& point, const Case& measured,
                     const std::string& date, JsonMembers& cache) {
  std::vector<std::string_view> key;
  JsonMembers entry;
  for (const FlatValue& value : point) {
    key.emplace_back(value.text);
    entry.raw(value.key, value_json(value));
  }
  if (const std::string_view error = kernel_tuner_errors[outcome_of(measured)]; error.empty()) {
    // Kernel Tuner passes over a time that Python reads as an int.
    std::string time = json_number(measured.time_ms);
    if (time.find_first_not_of("0123456789") == std::string::npos) time += ".0";
    entry.raw("time", time).list("times", measured.samples_ms);
  } else {
    entry.text("time", error).text("__error__", error);  // Older versions read the first.
  }
  cache.raw(fmt::format("{}", fmt::join(key, ",")), entry.text("timestamp", date).object());
}

void write_first_problem(const Results& results, JsonMembers& file) {
  std::string name = "textune";
  std::array<std::int64_t, 3> size{1, 1, 1};
  for (const FlatValue& value :
       flattened(results.cases.empty() ? "" : results.cases.front().problem)) {
    if (value.key == "pattern.name" || value.key == "kernel.entry") name = value.text;
    if (value.key == "output.extent") size = sides_of(value.text);
  }
  file.text("kernel_name", name).list("problem_size", size);
}

}  // namespace

std::string t4_export(const Results& results) {
  const Configurations configurations(results);
  std::vector<std::string> rows;
  for (const Case& measured : results.cases) {
    JsonMembers configuration;
    for (const FlatValue& value : configurations.of(measured)) {
      configuration.raw(value.key, value_json(value));
    }
    const std::string_view invalidity = t4_invalidities[outcome_of(measured)];
    rows.push_back(JsonMembers()
                       .text("timestamp", results.date)
                       .raw("configuration", configuration.object())
                       .raw("times", JsonMembers().list("runtimes", measured.samples_ms).object())
                       .text("invalidity", invalidity)
                       .plain("correctness", invalidity == "correct" ? 1 : 0)
                       .raw("measurements", t4_measurements(measured))
                       .raw("objectives", R"(["time"])")
                       .object());
  }
  JsonMembers metadata;
  metadata.text("timeunit", "milliseconds").text("device", device_names(results));
  JsonMembers file;
  file.text("schema_version", "1.0.0")
      .raw("metadata", metadata.object())
      .raw("results", json_lines('[', rows, ']'));
  return json_lines('{', file.members, '}') + "\n";
}

std::string kernel_tuner_export(const Results& results) {
  const Configurations configurations(results);
  TuneParameters parameters;
  for (const Case& measured : results.cases) parameters.add_names(configurations.of(measured));
  JsonMembers cache;
  for (const Case& measured : results.cases) {
    add_cache_entry(parameters.add_point(configurations.of(measured)), measured, results.date,
                    cache);
  }
  JsonMembers file;
  file.text("device_name", device_names(results));
  write_first_problem(results, file);
  parameters.write(file);
  // Kernel Tuner appends by cutting "}\n}" off the end, so the cache must come last, and end so.
  file.text("objective", "time").raw("cache", json_lines('{', cache.members, '}'));
  return json_lines('{', file.members, '}') + "\n";
}

}  // namespace textune
