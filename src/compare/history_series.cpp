#include "compare/history_series.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "compare/thresholds.hpp"
#include "results/history_store.hpp"
#include "results/run_index.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

/// How far neighbouring runs differ, leaving aside the few largest steps.
double unsteadiness(const std::vector<double>& times_ms) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < times_ms.size(); ++i) {
    steps.push_back(std::abs(std::log(times_ms[i] / times_ms[i - 1])));
  }
  return tuner::quantile(steps, 0.75);
}

/// Divides the times by the calibration kernel's where that makes the series clearly steadier.
/// Otherwise they stay as they are, so that a new driver which slows every kernel still shows.
std::vector<double> steadied_times_ms(const std::vector<HistoryPoint>& points) {
  std::vector<double> raw;
  std::vector<double> calibrated;
  for (const HistoryPoint& point : points) {
    raw.push_back(point.time_ms);
    if (point.calibration_ms > 0) calibrated.push_back(point.time_ms / point.calibration_ms);
  }
  const bool helps =
      calibrated.size() == raw.size() && unsteadiness(calibrated) < 0.75 * unsteadiness(raw);
  return helps ? calibrated : raw;
}

/// Labels each device model by its name, and adds the back end only where two models share a name.
std::map<std::string, std::string> device_labels(std::span<const RunSummary> runs) {
  std::map<std::string, std::set<std::string>> models_by_name;
  for (const RunSummary& run : runs) {
    for (const DeviceRecord& device : run.devices) {
      models_by_name[device.info.name].insert(device_model(device.info));
    }
  }
  std::map<std::string, std::string> labels;
  for (const auto& [name, models] : models_by_name) {
    for (const std::string& model : models) labels[model] = models.size() > 1 ? model : name;
  }
  return labels;
}

std::string series_json(const HistorySeries& series) {
  std::vector<std::string> points;
  for (const HistoryPoint& point : series.points) {
    points.push_back(fmt::format(R"({{"commit":{},"date":{},"time_ms":{}}})",
                                 json_quoted(point.commit), json_quoted(point.date),
                                 json_number(point.time_ms)));
  }
  std::vector<std::string> changes;
  for (const ChangePoint& change : series.changes) {
    changes.push_back(fmt::format(R"({{"index":{},"commit":{},"kind":"{}","ratio":{}}})",
                                  change.index, json_quoted(series.points[change.index].commit),
                                  name_of(change.kind), json_number(change.ratio)));
  }
  return fmt::format(R"({{"device":{},"case":{},"changes":[{}],"points":[{}]}})",
                     json_quoted(series.device), json_quoted(series.id), fmt::join(changes, ","),
                     fmt::join(points, ","));
}

}  // namespace

std::vector<HistorySeries> history_series(std::span<const RunSummary> runs,
                                          const HistoryQuery& query) {
  const std::map<std::string, std::string> labels = device_labels(runs);
  std::vector<HistorySeries> all;
  std::vector<const RunSummary*> latest_run;  // This holds the last run that added to each series.
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> positions;
  for (const RunSummary& run : runs) {
    std::map<std::string_view, std::string_view> names;
    for (const DeviceRecord& device : run.devices) {
      names[device.info.id] = labels.at(device_model(device.info));
    }
    for (const CaseSummary& summary : run.cases) {
      const std::string& id = summary.searched ? summary.problem_id : summary.id;
      if (summary.status != Status::ok || summary.repeats.empty()) continue;
      if (summary.searched && !summary.winner) continue;
      if (!matches_case(query.pattern, id, summary.problem_id)) continue;
      const std::string_view device = names[summary.device];
      const auto [place, added] = positions.try_emplace({device, id}, all.size());
      if (added) {
        all.push_back({std::string(device), id});
        latest_run.push_back(nullptr);
      }
      // Two cards of one model add only one point for a run, or a stray run would pass for a step.
      if (std::exchange(latest_run[place->second], &run) == &run) continue;
      all[place->second].points.push_back({run.commit, run.date, typical_ms(summary.repeats),
                                           typical_calibration_ms(summary.repeats)});
    }
  }
  for (HistorySeries& series : all) {
    series.changes = find_change_points(steadied_times_ms(series.points), query.threshold);
  }
  return all;
}

std::string history_text(std::span<const HistorySeries> series) {
  std::string text;
  std::size_t changed = 0;
  for (const HistorySeries& each : series) {
    if (each.changes.empty()) continue;
    ++changed;
    text += fmt::format("{} on {}, over {} runs:\n", each.id, each.device, each.points.size());
    for (const ChangePoint& change : each.changes) {
      const HistoryPoint& point = each.points[change.index];
      text += fmt::format("  a {} to {:.2f} times the time began at commit {} ({})\n",
                          name_of(change.kind), change.ratio, point.commit, point.date);
    }
  }
  return text + fmt::format("{} of {} cases changed.\n", changed, series.size());
}

std::string history_json(std::span<const HistorySeries> series) {
  std::vector<std::string> lines(series.size());
  std::ranges::transform(series, lines.begin(), series_json);
  return fmt::format("{{\"series\":[\n{}\n]}}\n", fmt::join(lines, ",\n"));
}

std::string history_json(const std::filesystem::path& store) {
  return history_json(history_series(read_history(store), {}));
}

}  // namespace textune
