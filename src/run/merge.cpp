#include "run/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/named_files.hpp"
#include "run/best.hpp"
#include "run/lanes.hpp"
#include "spec/problem_json.hpp"

namespace textune {
namespace {

using KeyOnDevice = std::pair<std::string, std::string>;

bool share_a_model(const Results& one, const Results& other) {
  return std::ranges::any_of(one.devices, [&](const DeviceRecord& mine) {
    return std::ranges::any_of(other.devices, [&](const DeviceRecord& theirs) {
      return same_model(mine.info, theirs.info);
    });
  });
}

void complain_of_missing(const std::vector<const NamedResults*>& shards, Merged& merged) {
  constexpr std::size_t most_named = 20;
  const int count = shards.front()->results.shard->count;
  std::set<int> present;
  for (const NamedResults* part : shards) present.insert(part->results.shard->index);
  std::vector<std::string> missing;
  for (int index = 0; index < count && missing.size() <= most_named; ++index) {
    if (present.contains(index)) continue;
    missing.push_back(missing.size() < most_named ? fmt::format("{}/{}", index, count) : "...");
  }
  if (missing.empty()) return;
  merged.complaints.push_back(fmt::format("missing shard{} {} of the run that wrote {}",
                                          missing.size() > 1 ? "s" : "", fmt::join(missing, ", "),
                                          shards.front()->name));
}

/// Returns the parts that repeat an earlier shard. The same shard on another model is no repeat.
std::set<const NamedResults*> check_shards(const std::vector<NamedResults>& parts, Merged& merged) {
  std::map<std::pair<std::string, int>, std::vector<const NamedResults*>> runs;
  std::set<const NamedResults*> repeats;
  for (const NamedResults& part : parts) {
    const std::optional<Shard>& shard = part.results.shard;
    if (!shard) continue;
    std::vector<const NamedResults*>& earlier = runs[{part.results.spec_hash, shard->count}];
    const auto twin = std::ranges::find_if(earlier, [&](const NamedResults* other) {
      return other->results.shard->index == shard->index &&
             share_a_model(other->results, part.results);
    });
    if (twin != earlier.end()) {
      merged.complaints.push_back(fmt::format("duplicate shard {}/{}: {} and {}", shard->index,
                                              shard->count, (*twin)->name, part.name));
      repeats.insert(&part);
    } else if (!earlier.empty() &&
               earlier.front()->results.kernel_hash != part.results.kernel_hash) {
      merged.complaints.push_back(fmt::format("{} and {} are shards from different kernel sources",
                                              earlier.front()->name, part.name));
    }
    earlier.push_back(&part);
  }
  for (const auto& [key, shards] : runs) complain_of_missing(shards, merged);
  return repeats;
}

class Joiner {
 public:
  explicit Joiner(Merged& merged) : merged_(merged), all_(merged.results) {}

  void add(NamedResults& part) {
    std::map<std::string, std::string> new_ids;
    for (const DeviceRecord& device : part.results.devices)
      new_ids[device.info.id] = place(device, part);
    std::vector<std::string> repeated;
    for (Case& measured : part.results.cases) {
      if (new_ids.contains(measured.device)) measured.device = new_ids[measured.device];
      if (case_keys_.emplace(measured.device, measured.id).second) {
        all_.cases.push_back(std::move(measured));
      } else {
        repeated.push_back(measured.id);
      }
    }
    if (!repeated.empty()) {
      merged_.complaints.push_back(
          fmt::format("{} has {} duplicate case(s) of a file before it, such as {}", part.name,
                      repeated.size(), repeated.front()));
    }
    for (Best& best : part.results.best) {
      if (new_ids.contains(best.device)) best.device = new_ids[best.device];
      const auto [known, is_new] =
          best_at_.try_emplace({best.device, best.problem_id}, all_.best.size());
      if (is_new) {
        all_.best.push_back(std::move(best));
      } else {
        contested_[known->first];
      }
    }
  }

  /// Chooses again where several files had cases of one problem on one device.
  void settle_winners() {
    for (const Case& measured : all_.cases) {
      const auto found = contested_.find({measured.device, measured.problem_id});
      if (found != contested_.end()) found->second.push_back(measured);
    }
    for (const auto& [key, cases] : contested_) {
      const DeviceRecord* device = find_device(key.first);
      if (cases.empty() || device == nullptr) continue;
      const std::optional<Best> best =
          best_of(parse_problem(cases.front().problem), device->info, cases);
      if (best) all_.best[best_at_[key]] = *best;
    }
  }

 private:
  DeviceRecord* find_device(const std::string& id) {
    const auto found = std::ranges::find_if(
        all_.devices, [&](const DeviceRecord& device) { return device.info.id == id; });
    return found == all_.devices.end() ? nullptr : &*found;
  }

  /// Alike GPUs that ran the shards of one run count as one device, but not where each ran it all.
  static bool counts_as(const DeviceInfo& known, const DeviceInfo& device, bool sharded) {
    return same_model(known, device) && known.driver == device.driver &&
           known.compiler == device.compiler && (sharded || known.uuid == device.uuid);
  }

  /// The device's id in the merged results.
  std::string place(DeviceRecord device, const NamedResults& part) {
    const std::string given = device.info.id;
    for (int copy = 2; DeviceRecord* known = find_device(device.info.id); ++copy) {
      if (counts_as(known->info, device.info, part.results.shard.has_value())) {
        absorb(*known, device);
        return device.info.id;
      }
      device.info.id = fmt::format("{}#{}", given, copy);
    }
    if (device.info.id != given) {
      merged_.notes.push_back(
          fmt::format("{}: its {} ({}, driver {}) is another device, and is now {}", part.name,
                      given, device.info.name, device.info.driver, device.info.id));
    }
    all_.devices.push_back(device);
    return device.info.id;
  }

  static void absorb(DeviceRecord& known, const DeviceRecord& device) {
    const auto lack = known.info.lacks.find(Feature::textures);
    if (lack != known.info.lacks.end() && lack->second == textures_not_probed)
      known.info = device.info;
    if (!known.copy_gb_per_s) known.copy_gb_per_s = device.copy_gb_per_s;
    if (!known.cached_gtexels_per_s) known.cached_gtexels_per_s = device.cached_gtexels_per_s;
    for (const std::string& tenant : device.other_tenants) {
      if (std::ranges::count(known.other_tenants, tenant) == 0)
        known.other_tenants.push_back(tenant);
    }
  }

  Merged& merged_;
  Results& all_;
  std::set<KeyOnDevice> case_keys_;
  std::map<KeyOnDevice, std::size_t> best_at_;
  std::map<KeyOnDevice, std::vector<Case>> contested_;
};

/// The parts' value where they agree, else nothing.
std::string agreed(const std::vector<NamedResults>& parts, std::string Results::*field) {
  const auto agrees = [&](const NamedResults& part) {
    return part.results.*field == parts.front().results.*field;
  };
  return !parts.empty() && std::ranges::all_of(parts, agrees) ? parts.front().results.*field : "";
}

}  // namespace

Merged merge_results(std::vector<NamedResults> parts) {
  Merged merged{{.command = "merge",
                 .tool_version = TEXTUNE_VERSION,
                 .spec_hash = agreed(parts, &Results::spec_hash),
                 .kernel_hash = agreed(parts, &Results::kernel_hash)}};
  const std::set<const NamedResults*> repeats = check_shards(parts, merged);
  Joiner joiner(merged);
  for (NamedResults& part : parts) {
    merged.results.date = std::max(merged.results.date, part.results.date);
    if (repeats.contains(&part)) continue;
    for (const FileRecord& file : part.results.files) {
      if (has_changed(file, merged.results.files))
        merged.notes.push_back(fmt::format("{} read another version of {}", part.name, file.path));
      if (std::ranges::count(merged.results.files, file) == 0) merged.results.files.push_back(file);
    }
    joiner.add(part);
  }
  joiner.settle_winners();
  return merged;
}

}  // namespace textune
