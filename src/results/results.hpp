#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/json_text.hpp"
#include "model/device_info.hpp"
#include "model/kernel_facts.hpp"

namespace textune {

TEXTUNE_NAMED_ENUM(Status, ok, unsupported, wrong, over_error, dropped, compile_failed, crashed,
                   timeout);

/// One variant of one problem on one device. Each field is a JSON key of the same name.
struct Case {
  std::string id;  ///< problem_id + "/" + the variant's id
  std::string problem_id;
  std::string device;
  std::string problem;  ///< The problem is JSON text here, and an object in the file.
  std::string variant;  ///< The variant is kept as JSON text too.
  Status status = Status::ok;
  std::string reason;

  std::vector<double> samples_ms;
  double time_ms = 0;  ///< The median of the samples. The file has null where there are none.
  std::array<double, 2> interval_ms{};  ///< The 95% confidence interval of the median.
  int throttled_samples = 0;
  int launches_per_sample = 1;  ///< Each sample is the mean of this many launches, timed together.
  /// The least difference between two samples that the device's timer can show; 0 where unknown.
  double timer_step_ms = 0;
  /// The cores' clock during the timing, if the driver reports it.
  std::optional<double> sm_clock_mhz;
  /// How many of `samples_ms`, in order, each fresh worker process took.
  std::vector<int> process_samples;
  /// The time of a fixed kernel that ran beside each sample. The list is empty if none was run.
  std::vector<double> calibration_ms;

  double setup_ms = 0;   ///< create_ms + update_ms
  double create_ms = 0;  ///< The time to create and destroy objects, by the host's clock.
  double update_ms = 0;  ///< The time to copy and convert the source, and to build mip levels.
  std::int64_t extra_bytes = 0;

  /// The largest error of any one fetch, against the float64 reference.
  std::optional<double> max_error;
  /// The RMS error of gradient fetches, against a supersampled reference.
  std::optional<double> supersampled_error;
  std::int64_t unjudged_values = 0;  ///< Values that the check looked at, and could not judge.
  double fetches = 0;                ///< The number of sampling calls in one launch.
  double outside_share = 0;          ///< The share of the fetches that lie outside the image.
  std::int64_t source_bytes = 0;     ///< The size of the stored texels, which are the working set.
  std::int64_t output_bytes = 0;
  std::int64_t table_bytes = 0;  ///< The size of the tables and buffers that are read besides.
  std::optional<double> bandwidth_share;   ///< The case's share of the device's copy bandwidth.
  std::optional<double> texel_rate_share;  ///< The case's share of the device's cached texel rate.
  /// On the new side of a paired run, this says how the output differs from the base's, if at all.
  std::string output_difference;

  std::optional<int> evaluation;  ///< The case's place in the order of a tune's search, from 1.
  /// How long the problem's search had run when it tried this case.
  std::optional<double> elapsed_s;

  KernelFacts code;  ///< In the file, its fields stand beside the others.
};

/// The ceiling that a case has reached, if any.
TEXTUNE_NAMED_ENUM(Bound, none, bandwidth, stores, texel_rate);

/// Why a tune's search ended. It is `openers` where the budget allowed no more than those.
TEXTUNE_NAMED_ENUM(SearchEnd, exhausted, converged, budget, openers);

struct Best {
  std::string case_id;  ///< Its key in the file is "case".
  std::string device;
  std::string problem_id;
  std::vector<std::string> ties;
  std::string global;  ///< The id of the best global case; empty if there is none.
  std::optional<double> speedup_over_global;
  /// The launch count from which the winner's set-up pays against the best global case. It is null
  /// if the set-up never pays.
  std::optional<std::int64_t> break_even_launches;
  std::string baseline;  ///< The id of the user's baseline, where they named one.
  std::optional<double> speedup_over_baseline;
  /// The trade-off of time against error: the fastest case, and then each slower one that at least
  /// halves the error.
  std::vector<std::string> front;
  std::string verdict;         ///< The answer in a sentence.
  std::optional<Bound> bound;  ///< It is absent where the device's ceilings are not known.
  std::optional<SearchEnd> search_end;
};

/// In the file, the fields of `info` stand beside the others.
struct DeviceRecord {
  DeviceInfo info;
  std::optional<double> copy_gb_per_s;  ///< The bandwidth counts bytes read plus bytes written.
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
  std::string hash;  ///< A hash of the file's contents, as 16 hexadecimal digits.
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

/// What the compiler made of one variant of one problem.
struct CodeCase {
  std::string id;
  std::string problem_id;
  Status status = Status::ok;  ///< It is `ok` where the variant compiled, and says nothing more.
  std::string reason;
  KernelFacts code;
};

/// The file of `check -o`, which holds facts about code and no times.
struct CodeFacts {
  std::string tool_version;
  std::string target;  ///< The architecture, such as "sm_90".
  std::string compiler;
  std::vector<CodeCase> cases;
};

constexpr std::int64_t max_results_bytes = std::int64_t{1} << 30;

/// Reads a results file, and makes the paths in it absolute. Throws InputError for a file that is
/// truncated, holds something else, or is of a newer version.
Results read_results(const std::filesystem::path& path);
/// Parses the text of a results file, and leaves its paths as they are. Messages call it `origin`.
Results parse_results(std::string text, const std::filesystem::path& origin);
/// Replaces the file atomically, and creates its folder. Paths are written relative to it.
void write_results(const Results& results, const std::filesystem::path& path);

/// Throws InputError as `read_results` does.
CodeFacts read_code_facts(const std::filesystem::path& path);
void write_code_facts(const CodeFacts& facts, const std::filesystem::path& path);

// Each record is one line of JSON, for journals and the worker's socket. Parsing throws InputError.
std::string to_json_text(const Case& measured);
std::string to_json_text(const Best& best);
std::string to_json_text(const DeviceRecord& device);
Case parse_case(std::string_view text);
Best parse_best(std::string_view text);
DeviceRecord parse_device(std::string_view text);

}  // namespace textune
