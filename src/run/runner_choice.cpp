#include "run/runner_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "backends/discovery.hpp"
#include "model/spelling.hpp"
#include "results/named_files.hpp"
#include "run/emit.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

bool is_candidate(const Results& results, const RunnerRequest& request, const Case& measured) {
  // Each of these three was verified as right.
  if (!request.case_id.empty()) {
    return measured.id == request.case_id &&
           (measured.status == Status::ok || measured.status == Status::dropped ||
            measured.status == Status::over_error);
  }
  if (request.counts_updates) return measured.status == Status::ok && !measured.samples_ms.empty();
  return std::ranges::any_of(results.best, [&](const Best& best) {
    return best.case_id == measured.id && (best.device.empty() || best.device == measured.device);
  });
}

[[noreturn]] void refuse_for_want_of_cases(const Results& results, const std::string& case_id) {
  if (case_id.empty()) throw std::runtime_error("no variant won, so there is nothing to run");
  const auto found = std::ranges::find(results.cases, case_id, &Case::id);
  if (found == results.cases.end()) {
    throw InputError(fmt::format("no case has the id {}; `textune export --format csv` lists them",
                                 in_quotes(case_id)));
  }
  throw InputError(fmt::format("the case {} is {} ({}); choose one that ran", in_quotes(case_id),
                               name_of(found->status),
                               found->reason.substr(0, found->reason.find('\n'))));
}

/// The results' devices that have something to run, GPUs first. There is at least one.
std::vector<DeviceInfo> devices_with_candidates(const Results& results,
                                                const RunnerRequest& request) {
  std::vector<DeviceInfo> devices;
  for (const DeviceRecord& record : results.devices) {
    const auto serves = [&](const Case& measured) {
      return measured.device == record.info.id && is_candidate(results, request, measured);
    };
    if (std::ranges::any_of(results.cases, serves)) devices.push_back(record.info);
  }
  if (devices.empty()) refuse_for_want_of_cases(results, request.case_id);
  std::ranges::stable_sort(devices, {}, &DeviceInfo::kind);
  return devices;
}

auto likeness(const DeviceInfo& one, const DeviceInfo& other) {
  return std::tuple(one.backend == other.backend, one.name == other.name, one.kind == other.kind,
                    one.architecture == other.architecture, one.id == other.id);
}

const DeviceInfo& most_like(const std::vector<DeviceInfo>& devices, const DeviceInfo& wanted) {
  return *std::ranges::max_element(devices, {},
                                   [&](const DeviceInfo& each) { return likeness(each, wanted); });
}

std::vector<Case> winners_on(const Results& results, const RunnerRequest& request,
                             const std::string& device) {
  std::vector<Case> winners;
  for (const Case& measured : results.cases) {
    if (measured.device != device || !is_candidate(results, request, measured)) continue;
    const auto rival = std::ranges::find(winners, measured.problem, &Case::problem);
    if (rival == winners.end()) {
      winners.push_back(measured);
    } else if (measured.update_ms + measured.time_ms < rival->update_ms + rival->time_ms) {
      *rival = measured;
    }
  }
  return winners;
}

void warn_of_changed_kernel(const Results& results, const Case& measured, const Problem& problem,
                            std::vector<std::string>& warnings) {
  if (!problem.kernel) return;
  Case without_data = measured;
  Problem bare = problem;
  for (Input& input : bare.inputs) input.data.clear();
  without_data.problem = to_json_text(bare);
  for (const FileRecord& file : record_files(files_named_by({&without_data, 1}))) {
    if (has_changed(file, results.files))
      warnings.push_back(file.path + " has changed since it was tuned; tune again");
  }
}

}  // namespace

std::unique_ptr<Device> open_device_for(const Results& results, const RunnerRequest& request) {
  std::vector<DeviceInfo> tuned_on = devices_with_candidates(results, request);
  if (!request.device.empty()) {
    std::erase_if(tuned_on, [&](const DeviceInfo& each) { return each.name != request.device; });
    if (tuned_on.empty()) return open_device(request.device);
  }
  std::string nearest;
  for (const DeviceInfo& wanted : tuned_on) {
    const Backend* backend = find_backend(wanted.backend);
    const std::vector<DeviceInfo> present =
        backend ? backend->survey().devices : std::vector<DeviceInfo>{};
    if (present.empty()) continue;
    const DeviceInfo& found = most_like(present, wanted);
    if (found.name == wanted.name) return open_device(found.id);
    if (nearest.empty()) nearest = found.id;
  }
  return open_device(nearest);
}

std::vector<Tuned> choose_cases(const Results& results, const RunnerRequest& request,
                                const DeviceInfo& device, std::vector<std::string>& warnings) {
  const DeviceInfo tuned_on = most_like(devices_with_candidates(results, request), device);
  const bool is_same = tuned_on.backend == device.backend && tuned_on.name == device.name;
  std::vector<Tuned> chosen;
  for (const Case& measured : winners_on(results, request, tuned_on.id)) {
    Tuned tuned{.problem = parse_problem(measured.problem),
                .measured_on = tuned_on,
                .target = device,
                .case_id = measured.id};
    const Problem& problem = tuned.problem;
    if (!chosen.empty() && without_sizes(problem) != without_sizes(chosen[0].problem)) {
      throw InputError(
          fmt::format("the results hold problems that compute different things; choose a case, "
                      "such as {} or {}",
                      chosen[0].case_id, measured.id));
    }
    if (problem.has_kernel_as_written() && problem.kernel->language != device.backend) {
      throw UnavailableError(fmt::format("{} is written for {}, so it can't run on {} ({})",
                                         problem.kernel->file, problem.kernel->language, device.id,
                                         device.name));
    }
    tuned.variant = parse_variant(problem, measured.variant);
    // What was measured of one device's filter says nothing of another's.
    Case limited = measured;
    if (!is_same && measured.status != Status::over_error) limited.max_error.reset();
    tuned.limits = data_limits(tuned, limited, results.files, warnings);
    if (measured.status == Status::over_error)
      warnings.push_back("this case is past its limit: " + measured.reason);
    if (chosen.empty()) warn_of_changed_kernel(results, measured, problem, warnings);
    chosen.push_back(std::move(tuned));
  }
  if (!is_same) {
    warnings.push_back(fmt::format(
        "these results come from {} ({}), so their winner may not be the fastest on {} ({})",
        tuned_on.id, tuned_on.name, device.id, device.name));
  }
  return chosen;
}

}  // namespace textune
