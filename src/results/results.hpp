#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/json_text.hpp"
#include "model/device_info.hpp"

namespace textune {

enum class Status { ok, unsupported, wrong, over_error, dropped, compile_failed, crashed, timeout };
constexpr auto names_of(Status) {
  return std::to_array<std::string_view>({"ok", "unsupported", "wrong", "over_error", "dropped",
                                          "compile_failed", "crashed", "timeout"});
}

/// One variant of one problem on one device. Each field is a JSON key of the same name.
struct Case {
  std::string id;  ///< problem_id + "/" + the variant's id
  std::string problem_id;
  std::string device;
  std::string problem;  ///< JSON text here, an object in the file.
  std::string variant;  ///< Likewise.
  Status status = Status::ok;
  std::string reason;

  std::vector<double> samples_ms;
  double time_ms = 0;  ///< The median. Null in the file where there are no samples.
  std::array<double, 2> interval_ms{};  ///< 95%, of the median.
  int throttled_samples = 0;
  int launches_per_sample = 1;  ///< Each sample is the mean of this many launches, timed together.
  /// The least difference between two samples that the device's timer can show; 0 where unknown.
  double timer_step_ms = 0;
  std::optional<double> sm_clock_mhz;  ///< The cores' clock while it was timed, where that is told.
  /// How many of `samples_ms`, in order, each fresh worker process took.
  std::vector<int> process_samples;
  /// A fixed kernel's time beside each sample; empty where none was run.
  std::vector<double> calibration_ms;

  double setup_ms = 0;   ///< create_ms + update_ms
  double create_ms = 0;  ///< Creating and destroying objects, by the host's clock.
  double update_ms = 0;  ///< Copying, converting and building mips.
  std::int64_t extra_bytes = 0;

  std::optional<double> max_error;           ///< Of one fetch, against float64.
  std::optional<double> supersampled_error;  ///< RMS, for gradient fetches.
  std::int64_t unjudged_values = 0;  ///< Values that the check looked at, and could not judge.
  double fetches = 0;                ///< Sampling calls in one launch.
  double outside_share = 0;          ///< Of those, the share that lie outside the image.
  std::int64_t source_bytes = 0;     ///< The stored texels: the working set.
  std::int64_t output_bytes = 0;
  std::optional<double> bandwidth_share;   ///< Of the device's copy bandwidth.
  std::optional<double> texel_rate_share;  ///< Of its cached texel rate.
  /// On the new side of a paired run: how its output differs from the base's, if it does.
  std::string output_difference;

  std::optional<int> evaluation;    ///< In a tune, from 1: when the search tried it,
  std::optional<double> elapsed_s;  ///< and how long into the problem's search.
};

struct Best {
  std::string case_id;  ///< "case" in the file.
  std::string device;
  std::string problem_id;
  std::vector<std::string> ties;
  std::string global;  ///< The id of the best global case; empty if there is none.
  std::optional<double> speedup_over_global;
  std::optional<std::int64_t> break_even_launches;  ///< Null: it never pays.
  std::string baseline;  ///< The id of the user's baseline, where they named one.
  std::optional<double> speedup_over_baseline;
  std::vector<std::string> front;  ///< From the fastest on, each case that halves the error.
  std::string verdict;             ///< The answer in a sentence.
};

/// In the file, the fields of `info` stand beside the others.
struct DeviceRecord {
  DeviceInfo info;
  std::optional<double> copy_gb_per_s;  ///< Bytes read plus bytes written.
  std::optional<double> cached_gtexels_per_s;
  std::vector<std::string> other_tenants;
};

struct Shard {
  int index = 0;
  int count = 1;
};

/// A data or kernel file that a run read.
struct FileRecord {
  std::string path;
  std::string hash;  ///< Of its contents, as 16 hexadecimal digits.
  bool operator==(const FileRecord&) const = default;
};

struct Results {
  std::string command;  ///< "sweep", "tune", "rerun" or "merge"
  std::string tool_version;
  std::string date;  ///< ISO 8601, UTC
  std::string spec_hash;
  std::string kernel_hash;
  std::optional<Shard> shard;
  std::vector<FileRecord> files;
  std::vector<DeviceRecord> devices;
  std::vector<Case> cases;
  std::vector<Best> best;
};

constexpr std::int64_t max_results_bytes = std::int64_t{1} << 30;

/// Makes the paths in it absolute. Throws InputError for a truncated, foreign or newer file.
Results read_results(const std::filesystem::path& path);
/// The same for a file's text, whose paths stay as they are. `origin` names it in messages.
Results parse_results(std::string_view text, const std::filesystem::path& origin);
/// Replaces the file atomically, and creates its folder. Paths are written relative to it.
void write_results(const Results& results, const std::filesystem::path& path);

// One line of JSON each, for journals and the worker's pipe. Parsing throws InputError.
std::string to_json_text(const Case& measured);
std::string to_json_text(const Best& best);
std::string to_json_text(const DeviceRecord& device);
Case parse_case(std::string_view text);
Best parse_best(std::string_view text);
DeviceRecord parse_device(std::string_view text);

}  // namespace textune
