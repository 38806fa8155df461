#include "results/run_index.hpp"

#include "data/input_file.hpp"

namespace textune {

std::string device_model(const DeviceInfo& device) {
  return fmt::format("{} ({} {})", device.name, device.backend, name_of(device.kind));
}

RunIndex::RunIndex(const RunSummary& run, const std::map<std::string, std::string>& aliases) {
  for (const DeviceRecord& device : run.devices) {
    const auto alias = aliases.find(device_model(device.info));
    models_[device.info.id] = alias == aliases.end() ? device_model(device.info) : alias->second;
  }
  const auto add_once = [&](Lookup& lookup, const std::string& key, const CaseSummary& own) {
    const CaseSummary* earlier = find(lookup, key, model(own), own.device);
    if (earlier != nullptr && earlier->device == own.device) return false;
    lookup.emplace(key, &own);
    return true;
  };
  cases_.reserve(run.cases.size());
  for (const CaseSummary& own : run.cases) {
    // A script may have renamed the only device, and not its cases.
    if (!models_.contains(own.device)) {
      if (run.devices.size() != 1) {
        throw file_error(run.origin, "case {} is on the device {}, which is not listed; list it",
                         json_quoted(own.id), json_quoted(own.device));
      }
      models_[own.device] = models_.begin()->second;
    }
    if (!add_once(cases_, own.id, own)) {
      throw file_error(run.origin, "case {} is listed twice for one device; keep one",
                       json_quoted(own.id));
    }
    add_once(problems_, own.problem_id, own);
    if (own.winner) add_once(winners_, own.problem_id, own);
  }
}

const std::string& RunIndex::model(const CaseSummary& own) const { return models_.at(own.device); }

const CaseSummary* RunIndex::same_case(const std::string& model, const CaseSummary& other) const {
  return find(cases_, other.id, model, other.device);
}

const CaseSummary* RunIndex::winner(const std::string& model, const CaseSummary& other) const {
  return find(winners_, other.problem_id, model, other.device);
}

const CaseSummary* RunIndex::same_problem(const std::string& model,
                                          const CaseSummary& other) const {
  return find(problems_, other.problem_id, model, other.device);
}

const CaseSummary* RunIndex::find(const Lookup& lookup, std::string_view key,
                                  const std::string& model, const std::string& device) const {
  const CaseSummary* found = nullptr;
  for (auto [at, end] = lookup.equal_range(key); at != end; ++at) {
    if (this->model(*at->second) != model) continue;
    found = at->second;
    if (found->device == device) break;
  }
  return found;
}

}  // namespace textune
