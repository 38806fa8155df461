#include "compare/circumstances.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "model/error.hpp"
#include "results/run_index.hpp"

namespace textune {
namespace {

std::vector<std::string> models_of_run(const RunSummary& run) {
  std::vector<std::string> models;
  for (const DeviceRecord& device : run.devices) {
    const std::string model = device_model(device.info);
    if (std::ranges::count(models, model) == 0) models.push_back(model);
  }
  return models;
}

std::vector<std::string> models_only_in(const RunSummary& run, const RunSummary& other) {
  std::vector<std::string> models = models_of_run(run);
  for (const std::string& model : models_of_run(other)) std::erase(models, model);
  return models;
}

void note_device_changes(const DeviceInfo& before, const DeviceInfo& after,
                         std::vector<std::string>& notes) {
  const auto note = [&](std::string_view what, const auto& from, const auto& to) {
    const std::string line = fmt::format("The {} changed from {} to {}.", what, from, to);
    if (from != to && std::ranges::count(notes, line) == 0) notes.push_back(line);
  };
  note("device", device_model(before), device_model(after));
  note("driver", json_quoted(before.driver), json_quoted(after.driver));
  note("compiler", json_quoted(before.compiler), json_quoted(after.compiler));
  note("number of compute units", before.compute_units, after.compute_units);
}

/// Two checkouts hold a file at two paths, so files are matched by name.
void note_changed_files(const RunSummary& base, const RunSummary& candidate,
                        std::vector<std::string>& notes) {
  if (base.files.empty()) return;
  const auto name_of_file = [](const FileRecord& file) {
    return std::filesystem::path(file.path).filename().string();
  };
  std::set<std::string> names;
  std::set<std::pair<std::string, std::string>> versions;
  for (const FileRecord& file : base.files) {
    names.insert(name_of_file(file));
    versions.emplace(name_of_file(file), file.hash);
  }
  for (const FileRecord& file : candidate.files) {
    const std::string name = name_of_file(file);
    if (names.contains(name) && !versions.contains({name, file.hash}))
      notes.push_back(fmt::format("The contents of {} changed.", name));
  }
}

}  // namespace

std::map<std::string, std::string> match_devices(const RunSummary& base,
                                                 const RunSummary& candidate,
                                                 bool allow_different) {
  const std::vector<std::string> gone = models_only_in(base, candidate);
  const std::vector<std::string> come = models_only_in(candidate, base);
  if (!gone.empty() && !come.empty() && !allow_different) {
    throw InputError(fmt::format(
        "the devices differ: {} ran on {}, and {} on {}; measure both on one device, or pass "
        "--allow-different-devices",
        base.origin, fmt::join(gone, ", "), candidate.origin, fmt::join(come, ", ")));
  }
  std::map<std::string, std::string> aliases;
  for (std::size_t i = 0; i < std::min(gone.size(), come.size()); ++i) aliases[come[i]] = gone[i];
  return aliases;
}

std::vector<std::string> changed_circumstances(const RunSummary& base, const RunSummary& candidate,
                                               const std::map<std::string, std::string>& aliases) {
  std::vector<std::string> notes;
  for (const DeviceRecord& after : candidate.devices) {
    std::string model = device_model(after.info);
    if (aliases.contains(model)) model = aliases.at(model);
    for (const DeviceRecord& before : base.devices) {
      if (device_model(before.info) == model) note_device_changes(before.info, after.info, notes);
    }
  }
  if (base.kernel_hash != candidate.kernel_hash && !base.kernel_hash.empty() &&
      !candidate.kernel_hash.empty()) {
    notes.emplace_back("The built-in kernels' source changed.");
  }
  note_changed_files(base, candidate, notes);
  for (const RunSummary* run : {&base, &candidate}) {
    for (const DeviceRecord& device : run->devices) {
      if (device.other_tenants.empty()) continue;
      notes.push_back(fmt::format("In {}, {} was shared with {}.", run->origin, device.info.id,
                                  fmt::join(device.other_tenants, ", ")));
    }
  }
  return notes;
}

}  // namespace textune
