#include "data/recorded_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "data/column_names.hpp"
#include "data/csv.hpp"
#include "data/input_file.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

/// The fit holds several numbers for each column and each pair of points.
constexpr std::size_t most_space_columns = 200;

/// One word among many numbers is a row of units or a note, and would silently cost the order.
bool holds_only_numbers(const Csv& table, std::size_t column) {
  constexpr std::size_t many_rows = 10;
  std::vector<std::size_t> words;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::optional<double> number = table.try_number(row, column);
    if (!table.text(row, column).empty() && !(number && std::isfinite(*number))) {
      words.push_back(row);
    }
  }
  if (words.size() == 1 && table.rows() >= many_rows) {
    throw InputError(fmt::format(
        R"({}: "{}" is the only word in column "{}"; write a number, or remove the row)",
        table.where(words.front()), table.text(words.front(), column), table.names()[column]));
  }
  return words.empty();
}

void add_parameter(const Csv& table, std::size_t column, RecordedFile& read) {
  tuner::Space& space = read.recorded.space;
  const bool is_ordered = holds_only_numbers(table, column);
  space.scales.push_back(is_ordered ? tuner::Scale::ordered : tuner::Scale::categorical);
  std::map<std::string_view, double> labels;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view text = table.text(row, column);
    std::optional<double> value = table.try_number(row, column);
    if (!is_ordered && !text.empty()) value = labels.try_emplace(text, labels.size()).first->second;
    space.points[row].values.push_back(value);
  }
  RecordedParameter& parameter = read.parameters.emplace_back(
      RecordedParameter{table.names()[column], std::vector<std::string>(labels.size())});
  for (const auto& [text, value] : labels) parameter.labels[static_cast<std::size_t>(value)] = text;
}

/// The same value as another file numbers it, or NaN where that file can't hold it.
double value_in(const RecordedParameter& to, const RecordedParameter& from, double value) {
  if (to.labels.empty() && from.labels.empty()) return value;
  const std::string text =
      from.labels.empty() ? fmt::to_string(value) : from.labels[static_cast<std::size_t>(value)];
  if (to.labels.empty()) {
    double number = NAN;
    const char* end = text.data() + text.size();
    return std::from_chars(text.data(), end, number).ptr == end ? number : NAN;
  }
  auto label = std::ranges::find(to.labels, text);
  if (label == to.labels.end())
    label = std::ranges::find_if(to.labels, [&](const auto& own) { return same_name(own, text); });
  return label == to.labels.end() ? NAN : static_cast<double>(label - to.labels.begin());
}

std::optional<double> recorded_value(const Csv& table, std::size_t row, std::size_t column) {
  // A word such as "CompilationFailed" is a failure; "1.5 ms" is a number that can't be read.
  if (std::ranges::none_of(table.text(row, column),
                           [](unsigned char letter) { return std::isdigit(letter) != 0; })) {
    return std::nullopt;
  }
  const double time = table.number(row, column);
  if (time <= 0) {
    throw InputError(
        fmt::format("{}: {} is {}; give a number above 0, or leave it empty for a failed run",
                    table.where(row), in_quotes(table.names()[column]), time));
  }
  return time;
}

using ColumnKind = ColumnMeaning::Kind;

/// A count, such as of registers, would pass for a time under a name that says nothing else.
bool looks_like_a_count(const Csv& table, std::size_t column) {
  const std::string& name = table.names()[column];
  const bool is_placeholder = std::ranges::count_if(name, [](unsigned char letter) {
                                return std::isalpha(letter) != 0;
                              }) <= 2;
  if (is_placeholder || same_name(name, "cost") || same_name(name, "objective")) return false;
  bool any = false;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!table.try_number(row, column)) continue;
    if (table.text(row, column).find_first_not_of("0123456789") != std::string_view::npos)
      return false;
    any = true;
  }
  return any;
}

std::size_t find_time_column(const Csv& table, const std::filesystem::path& file) {
  if (const auto named = table.column("time_ms")) return *named;
  const std::size_t last = table.columns() - 1;
  std::vector<std::size_t> times;
  for (std::size_t column = table.index_columns(); column <= last; ++column) {
    if (column_meaning(table.names()[column]).kind == ColumnKind::time) times.push_back(column);
  }
  const ColumnKind last_kind = column_meaning(table.names()[last]).kind;
  if (times.size() == 1 && (times[0] == last || column_meaning(table.names()[times[0]]).says_time))
    return times[0];
  if (times.empty() && last_kind == ColumnKind::unknown && !looks_like_a_count(table, last))
    return last;

  std::vector<std::string> ways;
  const auto offer = [&](std::string_view flag, std::size_t column) {
    ways.push_back(fmt::format("--{} {}", flag, in_quotes(table.names()[column])));
  };
  for (const std::size_t column : times) offer("minimise", column);
  if (last_kind == ColumnKind::rate || last_kind == ColumnKind::unknown) offer("maximise", last);
  if (last_kind != ColumnKind::time) offer("minimise", last);
  throw file_error(
      file, "{}; name the column to make best, and which way: {}",
      times.size() > 1
          ? "several columns could be the time"
          : fmt::format("the last column, {}, {} time", in_quotes(table.names()[last]),
                        last_kind == ColumnKind::unknown ? "may not be a" : "is not the kernel's"),
      fmt::join(ways, " or "));
}

std::size_t find_goal_column(const Csv& table, const SpaceGoal& goal,
                             const std::filesystem::path& file) {
  if (goal.column.empty()) return find_time_column(table, file);
  if (const auto named = table.column(goal.column)) return *named;
  const std::vector<std::string_view> names(table.names().begin(), table.names().end());
  throw file_error(file, "has no column {}; {}", in_quotes(goal.column),
                   suggestion(goal.column, names));
}

std::size_t distinct_points(const Csv& table, const std::vector<std::size_t>& columns) {
  std::set<std::vector<std::string_view>> points;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::vector<std::string_view> point;
    point.reserve(columns.size());
    for (const std::size_t column : columns) point.push_back(table.text(row, column));
    points.insert(std::move(point));
  }
  return points.size();
}

/// A search that saw the other measurements, such as GFLOP/s beside the time, would know the rows
/// that it has not visited. A column is one where its name says so, and the rows differ without it.
std::vector<std::size_t> parameter_columns(const Csv& table, std::size_t goal) {
  std::vector<std::size_t> columns;
  for (std::size_t column = table.columns() > 2 ? table.index_columns() : 0;
       column < table.columns(); ++column) {
    if (column != goal) columns.push_back(column);
  }
  std::vector<std::size_t> measured;
  for (const std::size_t column : columns) {
    const ColumnMeaning meaning = column_meaning(table.names()[column]);
    // Parameters have names like block_size and use_shared_memory too, but stand before the goal.
    const bool is_result =
        meaning.kind == ColumnKind::resource ? column > goal : meaning.kind != ColumnKind::unknown;
    if (is_result) measured.push_back(column);
  }
  if (measured.empty()) return columns;
  const std::size_t points = distinct_points(table, columns);
  // Times and rates go first: while one is there, the rows differ without any parameter.
  std::stable_partition(measured.begin(), measured.end(), [&](std::size_t column) {
    return column_meaning(table.names()[column]).kind != ColumnKind::resource;
  });
  for (const std::size_t column : measured) {
    std::vector<std::size_t> fewer = columns;
    std::erase(fewer, column);
    if (!fewer.empty() && distinct_points(table, fewer) == points) columns = std::move(fewer);
  }
  return columns;
}

std::string space_reading(const Csv& table, const RecordedFile& read,
                          const std::vector<std::size_t>& parameters,
                          const std::filesystem::path& file) {
  std::vector<std::string_view> names;
  names.reserve(parameters.size());
  for (const std::size_t column : parameters) names.push_back(table.names()[column]);
  const std::string totals = table.totals_in_words();
  return fmt::format("read {} as {} rows{}, to {} {} over the parameters {}",
                     file.filename().string(), table.rows(),
                     totals.empty() ? "" : " without " + totals,
                     read.goal.maximise ? "maximise" : "minimise", in_quotes(read.goal.column),
                     fmt::join(names, ", "));
}

}  // namespace

RecordedFile read_recorded_file(const std::filesystem::path& file, const SpaceGoal& goal) {
  const Csv table = Csv::read(file);
  if (table.columns() < 2 || table.columns() > most_space_columns || table.rows() == 0) {
    throw file_error(file,
                     "{} columns and {} data rows; a space has 1 to {} columns of parameters, then "
                     "one of times, and a row for each point",
                     table.columns(), table.rows(), most_space_columns - 1);
  }
  const std::size_t column = find_goal_column(table, goal, file);
  RecordedFile read{.goal = {table.names()[column], goal.maximise}};
  const ColumnMeaning meaning = column_meaning(read.goal.column);
  if (!goal.maximise && meaning.kind != ColumnKind::rate && meaning.kind != ColumnKind::resource) {
    read.units_per_ms = meaning.units_per_ms.value_or(1);
  }
  tuner::RecordedSpace& recorded = read.recorded;
  recorded.space.points.resize(table.rows());
  const std::vector<std::size_t> parameters = parameter_columns(table, column);
  for (const std::size_t parameter : parameters) add_parameter(table, parameter, read);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::optional<double> cost = recorded_value(table, row, column);
    read.values.push_back(cost.value_or(0));
    if (cost) cost = goal.maximise ? 1 / *cost : *cost / read.units_per_ms.value_or(1);
    recorded.costs.push_back(cost);
  }
  if (std::ranges::none_of(recorded.costs, [](const auto& cost) { return cost.has_value(); })) {
    throw file_error(file,
                     "column \"{}\" holds no times; name the column that does with --minimise",
                     read.goal.column);
  }
  read.reading = space_reading(table, read, parameters, file);
  return read;
}

tuner::Prior prior_from(const RecordedFile& other, const std::filesystem::path& other_file,
                        const RecordedFile& searched) {
  tuner::Prior prior;
  std::vector<std::size_t> columns;
  std::vector<std::string_view> names;
  for (const RecordedParameter& wanted : searched.parameters) {
    const auto found = std::ranges::find_if(
        other.parameters, [&](const auto& own) { return same_name(own.name, wanted.name); });
    if (found != other.parameters.end()) {
      prior.parameters.push_back(names.size());
      columns.push_back(found - other.parameters.begin());
    }
    names.push_back(wanted.name);
  }
  if (columns.empty()) {
    throw file_error(other_file,
                     "has none of the searched space's parameters ({}); name its columns alike",
                     fmt::join(names, ", "));
  }
  for (std::size_t row = 0; row < other.recorded.costs.size(); ++row) {
    std::vector<std::optional<double>> point;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      std::optional<double>& value =
          point.emplace_back(other.recorded.space.points[row].values[columns[i]]);
      if (value)
        value = value_in(searched.parameters[prior.parameters[i]], other.parameters[columns[i]],
                         *value);
    }
    if (std::ranges::any_of(point, [](const auto& value) { return std::isnan(value.value_or(0)); }))
      continue;
    prior.points.push_back(std::move(point));
    prior.costs.push_back(other.recorded.costs[row]);
  }
  return prior;
}

}  // namespace textune
