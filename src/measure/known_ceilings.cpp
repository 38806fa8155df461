#include "measure/known_ceilings.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "backends/cache_size.hpp"
#include "setup/disk_cache.hpp"

namespace textune {
namespace {

std::string ceilings_key(const DeviceInfo& device) {
  const std::size_t cores = device.kind == DeviceKind::cpu ? allowed_cores().size() : 0;
  return fmt::format("ceilings on {:%F} by textune {}, on {} cores, of {}",
                     fmt::gmtime(std::time(nullptr)), TEXTUNE_VERSION, cores,
                     to_json_text(DeviceRecord{device}));
}

}  // namespace

std::optional<DeviceRecord> known_ceilings(const DeviceInfo& device) {
  const auto text = DiskCache::from_environment().load(ceilings_key(device));
  return text ? std::optional(parse_device(*text)) : std::nullopt;
}

void keep_ceilings(const DeviceRecord& record) {
  if (record.copy_gb_per_s && record.other_tenants.empty())
    DiskCache::from_environment().store(ceilings_key(record.info), to_json_text(record));
}

}  // namespace textune
