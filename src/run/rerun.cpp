#include "run/rerun.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "backends/discovery.hpp"
#include "data/input_file.hpp"
#include "model/fingerprint.hpp"
#include "results/named_files.hpp"
#include "run/lanes.hpp"
#include "space/variant_settings.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

std::set<std::string> ids_of_model(const Results& earlier, const DeviceInfo& device) {
  std::set<std::string> ids;
  for (const DeviceRecord& record : earlier.devices) {
    if (same_model(record.info, device)) ids.insert(record.info.id);
  }
  return ids;
}

/// One device of each model in the results, with commas. Empty if none is here.
std::string devices_as_before(const Results& earlier) {
  std::vector<DeviceInfo> chosen;
  std::vector<DeviceInfo> present = discover_devices().devices;
  std::stable_partition(present.begin(), present.end(), [&](const DeviceInfo& each) {
    return ids_of_model(earlier, each).contains(each.id);
  });
  std::string ids;
  for (const DeviceInfo& device : present) {
    const auto alike = [&](const DeviceInfo& other) { return same_model(device, other); };
    if (ids_of_model(earlier, device).empty() || std::ranges::any_of(chosen, alike)) continue;
    chosen.push_back(device);
    ids += (ids.empty() ? "" : ",") + device.id;
  }
  return ids;
}

/// The cases that ran on this model of device, or all of them for another model.
ProblemList earlier_problems(const Results& earlier, const std::string& origin,
                             const DeviceInfo& device) {
  const std::set<std::string> ids = ids_of_model(earlier, device);
  const auto problems = std::make_shared<std::vector<SpecProblem>>();
  std::map<std::string_view, std::size_t> positions;
  for (const Case& measured : earlier.cases) {
    if (measured.status != Status::ok || (!ids.empty() && !ids.contains(measured.device))) continue;
    try {
      const auto [place, added] = positions.try_emplace(measured.problem, problems->size());
      if (added) problems->push_back({parse_problem(measured.problem)});
      SpecProblem& item = (*problems)[place->second];
      item.pins.push_back(pins_of(item.problem, parse_variant(item.problem, measured.variant)));
    } catch (const InputError& error) {
      throw file_error(origin, "case {}: {}", json_quoted(measured.id), error.what());
    }
  }
  return {problems->size(), [problems](std::size_t position) { return (*problems)[position]; }};
}

/// Shards and journals of a rerun belong together where they time the same cases.
std::string hash_of_cases(const Results& earlier) {
  Fingerprint hash;
  for (const Case& measured : earlier.cases) {
    if (measured.status == Status::ok) hash.add(measured.problem, measured.variant);
  }
  return fmt::format("{:016x}", hash.value());
}

std::vector<FileRecord> files_to_read(const Results& earlier, const std::string& origin) {
  std::vector<Case> one_of_each;
  for (const Case& measured : earlier.cases) {
    if (measured.status == Status::ok &&
        (one_of_each.empty() || one_of_each.back().problem != measured.problem))
      one_of_each.push_back({.problem = measured.problem});
  }
  const std::set<std::string> paths = files_named_by(one_of_each);
  for (const std::string& path : paths) {
    std::error_code error;
    if (std::filesystem::exists(path, error)) continue;
    throw file_error(origin,
                     "names {}, which is not there; results name files relative to themselves, so "
                     "copy them to the folder of the checkout that they were written in",
                     path);
  }
  return record_files(paths);
}

void say_what_is_read(const std::vector<FileRecord>& files, const Results& earlier,
                      const std::string& origin) {
  constexpr std::size_t most_named = 12;
  std::size_t unnamed = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (has_changed(files[i], earlier.files)) {
      fmt::print(stderr, "textune: read {}, which has changed since {}\n", files[i].path, origin);
    } else if (i < most_named) {
      fmt::print(stderr, "textune: read {}\n", files[i].path);
    } else {
      ++unnamed;
    }
  }
  if (unnamed > 0) fmt::print(stderr, "textune: read {} more files\n", unnamed);
}

}  // namespace

Results rerun(const Results& earlier, const std::string& origin, const SweepOptions& options,
              RunOptions run) {
  if (std::ranges::count(earlier.cases, Status::ok, &Case::status) == 0) {
    throw file_error(origin, "has no ok case to time again; run sweep or tune first");
  }
  if (run.device.empty()) run.device = devices_as_before(earlier);
  RunPlan plan = sweep_plan(options);
  plan.command = "rerun";
  plan.spec_hash = hash_of_cases(earlier);
  plan.files = files_to_read(earlier, origin);
  if (!run.quiet) say_what_is_read(plan.files, earlier, origin);
  plan.problems = [&](const DeviceInfo& device) {
    if (!run.quiet && ids_of_model(earlier, device).empty()) {
      fmt::print(stderr, "{} was not measured on {}, which times its cases now.\n", origin,
                 device.name);
    }
    return earlier_problems(earlier, origin, device);
  };
  return run_problems(plan, run);
}

}  // namespace textune
