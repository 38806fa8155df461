#include "results/export/writers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/export.hpp"

namespace textune {

DeviceInfo device_of(const Results& results, const Case& measured) {
  for (const DeviceRecord& device : results.devices) {
    const DeviceInfo& info = device.info;
    if (info.id == measured.device) return {info.id, info.name, info.backend, info.kind};
  }
  return {measured.device};
}

std::string json_lines(char open, const std::vector<std::string>& items, char close) {
  return fmt::format("{}\n{}\n{}", open, fmt::join(items, ",\n"), close);
}

std::string exported(const Results& results, ExportFormat format) {
  constexpr std::array writers{csv_export, google_benchmark_export, github_action_export, t4_export,
                               kernel_tuner_export};
  return writers[static_cast<std::size_t>(format)](results);
}

}  // namespace textune
