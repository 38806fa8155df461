#include "compare/history_store.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "compare/run_index.hpp"
#include "io/input_file.hpp"

namespace textune {
namespace {

using HistoryJson = nlohmann::ordered_json;

constexpr std::string_view history_schema = "textune.history";
constexpr std::string_view history_line_start = R"({"schema":"textune.history")";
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
  if (summary.searched) json["searched"] = true;
  if (summary.winner) json["winner"] = true;
  if (summary.tied) json["tied"] = true;
  if (summary.setup_per_launch_ms != 0) json["setup_per_launch_ms"] = summary.setup_per_launch_ms;
  return json;
}

CaseSummary restored_case(const HistoryJson& json) {
  const auto status = from_name<Status>(json.at("status").get<std::string>());
  if (!status) throw InputError("unknown status");
  CaseSummary summary{.device = json.at("device"),
                      .id = json.at("id"),
                      .problem_id = json.at("problem_id"),
                      .status = *status,
                      .fresh_processes = json.value("fresh_processes", false),
                      .searched = json.value("searched", false),
                      .winner = json.value("winner", false),
                      .tied = json.value("tied", false),
                      .setup_per_launch_ms = json.value("setup_per_launch_ms", 0.0)};
  for (const HistoryJson& repeat : json.at("repeats_ms")) {
    summary.repeats.push_back({repeat.at(0), repeat.at(1)});
    if (summary.repeats.back().time_ms <= 0) throw InputError("a time is not positive");
  }
  return summary;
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

RunSummary restored_run(const HistoryJson& json) {
  RunSummary run{.command = json.at("command"),
                 .commit = json.at("commit"),
                 .date = json.at("date"),
                 .kernel_hash = json.at("kernel_hash")};
  for (const HistoryJson& device : json.at("devices")) {
    run.devices.push_back(parse_device(device.dump()));
  }
  for (const HistoryJson& each : json.at("cases")) run.cases.push_back(restored_case(each));
  return run;
}

/// Copying and printing JSON recurse, so depth is bounded before any is built.
bool is_shallow_json(std::string_view line) {
  constexpr int max_depth = 32;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < line.size() && depth <= max_depth; ++i) {
    if (line[i] == '\\')
      ++i;
    else if (line[i] == '"')
      in_string = !in_string;
    else if (!in_string && (line[i] == '[' || line[i] == '{'))
      ++depth;
    else if (!in_string && (line[i] == ']' || line[i] == '}'))
      --depth;
  }
  return depth <= max_depth;
}

RunSummary parse_history_line(std::string_view line, const std::filesystem::path& store,
                              int number) {
  const HistoryJson json =
      is_shallow_json(line) ? HistoryJson::parse(line, nullptr, false) : HistoryJson();
  const bool ours = json.contains("schema") && json["schema"] == std::string(history_schema);
  if (!ours && number == 1 && !line.starts_with(history_line_start)) {
    throw file_error(store, "is not a history; name a file that textune history --add made");
  }
  if (ours && json.contains("version") && json["version"].is_number() &&
      json["version"] > history_version) {
    throw file_error(store,
                     "line {} is of version {}, newer than the version {} that this "
                     "textune reads; upgrade textune",
                     number, json["version"].dump(), history_version);
  }
  try {
    RunSummary run = restored_run(json);
    run.origin = store.string();
    return run;
  } catch (const std::runtime_error&) {
    throw file_error(store, "line {} holds a bad value; delete that line", number);
  } catch (const HistoryJson::exception&) {
    throw file_error(store, "line {} is damaged; delete that line", number);
  }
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
  std::string start(64, '\0');
  start.resize(std::fread(start.data(), 1, start.size(), open_input(file).get()));
  return start.find(history_schema) != std::string::npos;
}

std::vector<RunSummary> history_window(std::vector<RunSummary> runs, const RunSummary& candidate,
                                       std::size_t count) {
  const auto elsewhere = [&](const RunSummary& run) {
    return std::ranges::none_of(run.devices, [&](const DeviceRecord& device) {
      return std::ranges::any_of(candidate.devices, [&](const DeviceRecord& own) {
        return device_model(own.info) == device_model(device.info);
      });
    });
  };
  if (std::ranges::all_of(runs, elsewhere)) {
    count = 1;
  } else {
    std::erase_if(runs, elsewhere);
  }
  runs.erase(runs.begin(), runs.end() - static_cast<std::ptrdiff_t>(std::min(count, runs.size())));
  return runs;
}

}  // namespace textune
