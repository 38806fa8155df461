#include "results/history_store.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "data/input_file.hpp"
#include "results/json_parser.hpp"
#include "results/run_index.hpp"

namespace textune {
namespace {

using HistoryJson = nlohmann::ordered_json;

constexpr std::string_view history_schema = "textune.history";
constexpr std::string_view history_line_start = R"({"schema":"textune.history")";
constexpr std::size_t signature_bytes = 64;
constexpr int history_version = 1;
constexpr std::int64_t max_history_bytes = std::int64_t{1} << 30;

HistoryJson stored_case(const CaseSummary& summary) {
  HistoryJson json{{"device", summary.device},
                   {"id", summary.id},
                   {"problem_id", summary.problem_id},
                   {"status", name_of(summary.status)},
                   {"repeats_ms", HistoryJson::array()}};
  for (const Repeat& repeat : summary.repeats) {
    json["repeats_ms"].push_back({repeat.time_ms, repeat.calibration_ms});
  }
  if (summary.fresh_processes) json["fresh_processes"] = true;
  if (summary.timer_step_ms > 0) json["timer_step_ms"] = summary.timer_step_ms;
  if (summary.searched) json["searched"] = true;
  if (summary.winner) json["winner"] = true;
  if (summary.tied) json["tied"] = true;
  if (summary.setup_per_launch_ms != 0) json["setup_per_launch_ms"] = summary.setup_per_launch_ms;
  return json;
}

std::string history_line(const RunSummary& run) {
  HistoryJson json{{"schema", history_schema},
                   {"version", history_version},
                   {"commit", run.commit},
                   {"date", run.date},
                   {"command", run.command},
                   {"kernel_hash", run.kernel_hash},
                   {"devices", HistoryJson::array()},
                   {"cases", HistoryJson::array()}};
  // Runs come from many checkouts, so a file is known by its name alone.
  for (const FileRecord& file : run.files) {
    json["files"].push_back(
        {{"name", std::filesystem::path(file.path).filename().string()}, {"hash", file.hash}});
  }
  for (const DeviceRecord& device : run.devices) {
    json["devices"].push_back(HistoryJson::parse(to_json_text(device)));
    for (const char* bulky : {"limits", "lacks", "lacks_formats"})
      json["devices"].back().erase(bulky);
  }
  for (const CaseSummary& summary : run.cases) {
    if (summary.searched && summary.status != Status::ok) continue;
    json["cases"].push_back(stored_case(summary));
  }
  return json.dump(-1, ' ', false, HistoryJson::error_handler_t::replace) + '\n';
}

/// A write that was cut short leaves the start of a line, or the zeros of an unwritten block.
bool is_torn_line(std::string_view line) {
  const std::string_view start =
      line.substr(0, std::min(line.find('\0'), history_line_start.size()));
  return history_line_start.starts_with(start) && !HistoryJson::accept(line);
}

std::string stored_text(JsonValue record, std::string_view key) {
  return std::string(record[key].get_string().value());
}

CaseSummary restored_case(JsonValue json) {
  const auto number = [&](std::string_view key) {
    const auto value = find_member(json, key);
    if (value && value->is_bool()) return bool(*value) ? 1.0 : 0.0;
    return value && value->is_number() ? double(*value) : 0.0;
  };
  const auto status = from_name<Status>(stored_text(json, "status"));
  if (!status) throw InputError("has an unknown status");
  CaseSummary summary{.device = stored_text(json, "device"),
                      .id = stored_text(json, "id"),
                      .problem_id = stored_text(json, "problem_id"),
                      .status = *status,
                      .fresh_processes = number("fresh_processes") != 0,
                      .timer_step_ms = std::max(number("timer_step_ms"), 0.0),
                      .searched = number("searched") != 0,
                      .winner = number("winner") != 0,
                      .tied = number("tied") != 0,
                      .setup_per_launch_ms = std::max(number("setup_per_launch_ms"), 0.0)};
  std::vector<double> medians_ms;
  for (const JsonValue repeat : json["repeats_ms"]) {
    std::vector<double> times;
    // A time that was not finite is stored as null.
    for (const JsonValue time : repeat) times.push_back(time.is_number() ? double(time) : 0);
    if (times.size() != 2 || times[0] <= 0) throw InputError("has no usable repeats_ms");
    summary.repeats.push_back({times[0], times[1]});
    medians_ms.push_back(times[0]);
  }
  if (summary.timer_step_ms == 0) summary.timer_step_ms = apparent_timer_step_ms(medians_ms);
  return summary;
}

RunSummary restored_run(JsonValue json, const std::filesystem::path& store) {
  RunSummary run{.origin = store.string(),
                 .command = stored_text(json, "command"),
                 .commit = stored_text(json, "commit"),
                 .date = stored_text(json, "date"),
                 .kernel_hash = stored_text(json, "kernel_hash")};
  if (const auto files = find_member(json, "files")) {
    for (const JsonValue file : *files)
      run.files.push_back({stored_text(file, "name"), stored_text(file, "hash")});
  }
  for (const JsonValue device : json["devices"]) {
    run.devices.push_back(parse_device(simdjson::minify(device)));
  }
  for (const JsonValue each : json["cases"]) run.cases.push_back(restored_case(each));
  return run;
}

RunSummary parse_history_line(std::string_view line, const std::filesystem::path& store,
                              int number) {
  if (number == 1 && line.substr(0, signature_bytes).find(history_schema) == std::string::npos) {
    throw file_error(store, "is not a history; name a file that textune history --add made");
  }
  double version = 0;
  try {
    JsonParser parser;
    const JsonValue run = parser.parse(line);
    version = run["version"];
    if (version <= history_version) return restored_run(run, store);
  } catch (const InputError&) {
    throw file_error(store, "line {} is damaged; delete that line", number);
  } catch (const simdjson::simdjson_error&) {
    throw file_error(store, "line {} is damaged; delete that line", number);
  }
  throw file_error(store,
                   "line {} is of version {}, newer than the version {} that this textune "
                   "reads; upgrade textune",
                   number, version, history_version);
}

std::string_view unfinished_line(std::string_view text) {
  return text.substr(text.rfind('\n') + 1);
}

[[noreturn]] void fail_history_write(const std::filesystem::path& store, int error_number) {
  throw file_error(store, "can't add to it: {}; check the path and the free space",
                   std::strerror(error_number));
}

}  // namespace

void append_to_history(const std::filesystem::path& store, const RunSummary& run) {
  const RunIndex checked(run);  // What can't be compared must not get in.
  std::string line = history_line(run);
  std::error_code ignored;
  std::filesystem::create_directories(store.parent_path(), ignored);
  const InputStream stream(std::fopen(store.c_str(), "abe"));
  if (!stream) fail_history_write(store, errno);
  const int descriptor = ::fileno(stream.get());
  if (::flock(descriptor, LOCK_EX) != 0) fail_history_write(store, errno);

  const std::string text = read_text_file(store, max_history_bytes);
  const std::string_view tail = unfinished_line(text);
  const bool torn = is_torn_line(tail);
  if (!torn || tail.size() < text.size()) {
    parse_history_line(std::string_view(text).substr(0, text.find('\n')), store, 1);
  }
  if (!torn) line.insert(0, "\n");
  const off_t end = ::lseek(descriptor, 0, SEEK_END) - (torn ? std::ssize(tail) : 0);
  if (::ftruncate(descriptor, end) != 0) fail_history_write(store, errno);
  if (::write(descriptor, line.data(), line.size()) != std::ssize(line) ||
      ::fsync(descriptor) != 0) {
    // A short write sets no error number. If even this fails, the next writer drops the torn line.
    fail_history_write(store, ::ftruncate(descriptor, end) == 0 ? ENOSPC : errno);
  }
}

std::vector<RunSummary> read_history(const std::filesystem::path& store) {
  const InputStream lock = open_input(store);
  ::flock(::fileno(lock.get()), LOCK_SH);
  const std::string text = read_text_file(store, max_history_bytes);
  std::string_view rest = text;
  if (is_torn_line(unfinished_line(text))) rest.remove_suffix(unfinished_line(text).size());
  std::vector<RunSummary> runs;
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    runs.push_back(parse_history_line(line, store, number));
  }
  return runs;
}

bool is_history(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return false;
  std::string start(signature_bytes, '\0');
  start.resize(std::fread(start.data(), 1, start.size(), open_input(file).get()));
  return start.find(history_schema) != std::string::npos;
}

std::vector<RunSummary> runs_on_devices_of(const RunSummary& candidate,
                                           std::vector<RunSummary> runs) {
  const auto elsewhere = [&](const RunSummary& run) {
    return std::ranges::none_of(run.devices, [&](const DeviceRecord& device) {
      return std::ranges::any_of(candidate.devices, [&](const DeviceRecord& own) {
        return device_model(own.info) == device_model(device.info);
      });
    });
  };
  if (!runs.empty() && std::ranges::all_of(runs, elsewhere)) return {std::move(runs.back())};
  std::erase_if(runs, elsewhere);
  return runs;
}

}  // namespace textune
