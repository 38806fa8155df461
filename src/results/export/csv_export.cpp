#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>

#include "results/export/flat_json.hpp"
#include "results/export/writers.hpp"

namespace textune {
namespace {

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless it starts with '.
std::string csv_text(std::string_view text) {
  const auto first = text.find_first_not_of(' ');
  const bool like_formula = first != std::string::npos &&
                            std::string_view("=+-@\t\r\n").find(text[first]) != std::string::npos;
  std::string cell = like_formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  // Some locales split at semicolons or tabs, and what follows one could be a formula too.
  return cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

FlatValue number_cell(const char* key, std::optional<double> value) {
  return {key, value && std::isfinite(*value) ? fmt::format("{}", *value) : ""};
}

std::vector<FlatValue> measured_cells(const Case& measured, const DeviceInfo& device, bool best) {
  const auto if_timed = [&](double value) {
    return measured.samples_ms.empty() ? std::nullopt : std::optional(value);
  };
  return {{"id", measured.id, true},
          {"device", measured.device, true},
          {"device_name", device.name, true},
          {"device_kind", device.name.empty() ? "" : std::string(name_of(device.kind)), true},
          {"problem_id", measured.problem_id, true},
          {"status", std::string(name_of(measured.status)), true},
          {"reason", measured.reason, true},
          {"best", best ? "true" : "false"},
          number_cell("time_ms", if_timed(measured.time_ms)),
          number_cell("time_low_ms", if_timed(measured.interval_ms[0])),
          number_cell("time_high_ms", if_timed(measured.interval_ms[1])),
          {"samples", std::to_string(measured.samples_ms.size())},
          number_cell("setup_ms", if_timed(measured.setup_ms)),
          number_cell("create_ms", if_timed(measured.create_ms)),
          number_cell("update_ms", if_timed(measured.update_ms)),
          {"extra_bytes", std::to_string(measured.extra_bytes)},
          number_cell("max_error", measured.max_error),
          number_cell("supersampled_error", measured.supersampled_error),
          number_cell("fetches", measured.fetches),
          number_cell("outside_share", measured.outside_share),
          {"source_bytes", std::to_string(measured.source_bytes)},
          {"output_bytes", std::to_string(measured.output_bytes)},
          number_cell("bandwidth_share", measured.bandwidth_share),
          number_cell("texel_rate_share", measured.texel_rate_share),
          number_cell("registers", measured.code.registers),
          number_cell("spill_bytes", measured.code.spill_bytes),
          number_cell("shared_bytes", measured.code.shared_bytes),
          number_cell("occupancy", measured.code.occupancy)};
}

/// The keys of every case's variant or problem, and each distinct object as its run of cells.
class ObjectColumns {
 public:
  ObjectColumns(const Results& results, std::string Case::*object, const std::string& prefix) {
    std::map<std::string_view, std::vector<FlatValue>> objects;
    std::map<std::string, std::size_t> positions;
    for (const Case& measured : results.cases) {
      const auto [found, added] = objects.try_emplace(measured.*object);
      if (!added) continue;
      found->second = flattened(measured.*object, prefix);
      for (const FlatValue& leaf : found->second) {
        if (positions.emplace(leaf.key, positions.size()).second)
          header_ += "," + csv_text(leaf.key);
      }
    }
    for (const auto& [json, leaves] : objects) {
      std::vector<std::string> cells(positions.size());
      for (const FlatValue& leaf : leaves) {
        cells[positions[leaf.key]] = leaf.is_text ? csv_text(leaf.text) : leaf.text;
      }
      std::string& run = cells_[json];
      for (const std::string& cell : cells) run += "," + cell;
    }
  }

  [[nodiscard]] const std::string& header() const { return header_; }
  [[nodiscard]] const std::string& cells(std::string_view json) const { return cells_.at(json); }

 private:
  std::string header_;
  std::map<std::string_view, std::string> cells_;
};

}  // namespace

std::string csv_export(const Results& results) {
  std::set<std::pair<std::string_view, std::string_view>> winners;
  for (const Best& best : results.best) winners.emplace(best.device, best.case_id);
  const ObjectColumns variants(results, &Case::variant, "variant");
  const ObjectColumns problems(results, &Case::problem, "problem");

  std::vector<std::string> cells;
  for (const FlatValue& column : measured_cells({}, {}, false)) cells.push_back(column.key);
  std::string csv =
      fmt::format("{}{}{}\n", fmt::join(cells, ","), variants.header(), problems.header());
  for (const Case& measured : results.cases) {
    const bool best =
        winners.contains({measured.device, measured.id}) || winners.contains({"", measured.id});
    cells.clear();
    for (const FlatValue& cell : measured_cells(measured, device_of(results, measured), best)) {
      cells.push_back(cell.is_text ? csv_text(cell.text) : cell.text);
    }
    csv += fmt::format("{}{}{}\n", fmt::join(cells, ","), variants.cells(measured.variant),
                       problems.cells(measured.problem));
  }
  return csv;
}

}  // namespace textune
