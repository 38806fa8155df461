#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "compare/change_points.hpp"
#include "results/run_summary.hpp"

namespace textune {

struct HistoryPoint {
  std::string commit;
  std::string date;
  double time_ms = 0;
  double calibration_ms = 0;
};

/// One case's times on one model of device. A tuned problem has one series, of its winners.
struct HistorySeries {
  /// The device's name, with its back end added where another model has the same name.
  std::string device;
  std::string id;  ///< This is the case's id, or the problem's id if it was tuned.
  std::vector<HistoryPoint> points;
  std::vector<ChangePoint> changes;
};

struct HistoryQuery {
  std::string pattern = "*";
  double threshold = 0.05;
};

std::vector<HistorySeries> history_series(std::span<const RunSummary> runs,
                                          const HistoryQuery& query);

std::string history_text(std::span<const HistorySeries> series);
std::string history_json(std::span<const HistorySeries> series);
/// Reads a history file, and returns all of its series as JSON. Throws InputError.
std::string history_json(const std::filesystem::path& store);

}  // namespace textune
