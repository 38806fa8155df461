// For tools that track times. They would read a skipped case as a time of zero, so only `ok` cases
// are written.
#include <fmt/ranges.h>

#include "data/json_text.hpp"
#include "results/export/writers.hpp"

namespace textune {
namespace {

bool was_timed(const Case& measured) {
  return measured.status == Status::ok && !measured.samples_ms.empty();
}

std::string series_name(const Results& results, const Case& measured) {
  return results.devices.size() > 1 ? measured.device + "/" + measured.id : measured.id;
}

std::string device_label(const DeviceInfo& device) {
  return fmt::format("{} ({}, {})", device.name, device.id, name_of(device.kind));
}

std::string benchmark_context(const Results& results) {
  std::vector<std::string> devices;
  for (const DeviceRecord& device : results.devices) devices.push_back(device_label(device.info));
  return JsonMembers()
      .text("date", results.date)
      .text("executable", "textune")
      .raw("caches", "[]")  // Bencher refuses a file without it.
      .plain("json_schema_version", 1)
      .text("textune_version", results.tool_version)
      .text("device", fmt::format("{}", fmt::join(devices, "; ")))
      .object();
}

/// A sample is a repetition, so that compare.py can run its U test.
std::string repetition_row(const std::string& name, std::size_t family, const Case& measured,
                           std::size_t repetition) {
  const double time_ms = measured.samples_ms[repetition];
  JsonMembers row;
  row.text("name", name)
      .plain("family_index", family)
      .plain("per_family_instance_index", 0)
      .text("run_name", name)
      .text("run_type", "iteration")
      .plain("repetitions", measured.samples_ms.size())
      .plain("repetition_index", repetition)
      .plain("threads", 1)
      .plain("iterations", 1)
      .raw("real_time", json_number(time_ms))
      .raw("cpu_time", json_number(time_ms))  // Readers need one, and no host time was taken.
      .text("time_unit", "ms");
  if (measured.fetches > 0 && time_ms > 0) {
    row.raw("items_per_second", json_number(measured.fetches / time_ms * 1e3));
  }
  return row.object();
}

}  // namespace

std::string google_benchmark_export(const Results& results) {
  std::vector<std::string> rows;
  std::size_t family = 0;
  for (const Case& measured : results.cases) {
    if (!was_timed(measured)) continue;
    const std::string name = series_name(results, measured);
    for (std::size_t i = 0; i < measured.samples_ms.size(); ++i) {
      rows.push_back(repetition_row(name, family, measured, i));
    }
    ++family;
  }
  return fmt::format("{{\n\"context\":{},\n\"benchmarks\":{}\n}}\n", benchmark_context(results),
                     json_lines('[', rows, ']'));
}

std::string github_action_export(const Results& results) {
  std::vector<std::string> rows;
  for (const Case& measured : results.cases) {
    if (!was_timed(measured)) continue;
    const double half_width = (measured.interval_ms[1] - measured.interval_ms[0]) / 2;
    rows.push_back(
        JsonMembers()
            .text("name", series_name(results, measured))
            .text("unit", "ms")
            .raw("value", json_number(measured.time_ms))
            .text("range", fmt::format("± {:.3g}", half_width))
            .text("extra", fmt::format("median of {} samples on {}", measured.samples_ms.size(),
                                       device_label(device_of(results, measured))))
            .object());
  }
  return json_lines('[', rows, ']') + "\n";
}

}  // namespace textune
