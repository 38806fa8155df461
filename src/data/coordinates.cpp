#include "data/coordinates.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "data/csv.hpp"
#include "data/input_file.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

constexpr auto coordinate_columns = std::to_array<std::string_view>(
    {"x", "y", "z", "x_dx", "y_dx", "z_dx", "x_dy", "y_dy", "z_dy", "layer", "lod"});
constexpr std::size_t first_gradient_field = 3;
constexpr std::size_t layer_field = 9;
constexpr std::size_t lod_field = 10;

/// For each of `coordinate_columns`, its place in the file.
using FieldColumns = std::array<std::optional<std::size_t>, coordinate_columns.size()>;

bool holds_no_number(const Csv& csv, std::size_t column) {
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    if (csv.try_number(row, column)) return false;
  }
  return true;
}

FieldColumns find_fields(const Csv& csv, const std::filesystem::path& file) {
  FieldColumns columns;
  for (std::size_t column = csv.index_columns(); column < csv.names().size(); ++column) {
    const std::string& name = csv.names()[column];
    if (name.empty()) continue;
    const auto* known = std::ranges::find_if(
        coordinate_columns, [&](std::string_view field) { return same_name(field, name); });
    if (known == coordinate_columns.end()) {
      if (holds_no_number(csv, column)) continue;  // Labels or remarks.
      throw file_error(file, "the header has the unknown column {}; {}", in_quotes(name),
                       suggestion(name, coordinate_columns));
    }
    auto& place = columns[known - coordinate_columns.begin()];
    if (place) throw file_error(file, "the header names \"{}\" twice; remove one", *known);
    place = column;
  }
  return columns;
}

/// Refuses a file that lacks an axis, and forgets the columns that the image has no use for.
std::vector<std::string> fit_to_image(FieldColumns& columns, ImageType type,
                                      const std::filesystem::path& file) {
  const std::size_t axes = is_cube(type) ? 3 : dimensions(type);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (columns[axis]) continue;
    throw file_error(
        file, "the header has no column \"{}\"; a {} image needs {}", coordinate_columns[axis],
        name_of(type),
        fmt::join(coordinate_columns.begin(), coordinate_columns.begin() + axes, ", "));
  }
  if (has_layers(type) && axes < 3 && columns[axes] && !columns[layer_field]) {
    throw file_error(file, "a {} image has no {} axis; name that column \"layer\"", name_of(type),
                     coordinate_columns[axes]);
  }
  std::vector<std::string_view> unused;
  for (std::size_t field = 0; field < lod_field; ++field) {
    const bool used = field == layer_field ? has_layers(type) : field % 3 < axes;
    if (used || !columns[field]) continue;
    unused.push_back(coordinate_columns[field]);
    columns[field].reset();
  }
  if (unused.empty()) return {};
  return {fmt::format("{}: ignoring {}, which a {} image doesn't have", file.string(),
                      fmt::join(unused, ", "), name_of(type))};
}

int nearest_layer(double layer) {
  return std::isnan(layer) ? 0 : static_cast<int>(std::nearbyint(std::clamp(layer, -1.0, 2e9)));
}

Coordinate read_coordinate_row(const Csv& csv, std::size_t row, const FieldColumns& columns) {
  const auto field = [&](std::size_t index) {
    const std::optional<std::size_t>& column = columns[index];
    return column ? csv.number(row, *column) : 0.0;
  };
  return {.at = {field(0), field(1), field(2)},
          .layer = nearest_layer(field(layer_field)),
          .lod = field(lod_field),
          .dx = {field(3), field(4), field(5)},
          .dy = {field(6), field(7), field(8)}};
}

/// A file may carry both kinds of column, as long as one kind is all zeros.
LevelFrom level_from_columns(const FieldColumns& columns, const std::vector<Coordinate>& rows,
                             const std::filesystem::path& file) {
  const bool gradients =
      std::any_of(columns.begin() + first_gradient_field, columns.begin() + layer_field,
                  [](const auto& column) { return column.has_value(); });
  if (!gradients) return columns[lod_field] ? LevelFrom::lod : LevelFrom::base;
  if (!columns[lod_field]) return LevelFrom::gradients;
  const auto flat = [](const Coordinate& c) { return c.dx == c.dy && c.dx == decltype(c.dx){}; };
  if (std::ranges::all_of(rows, flat)) return LevelFrom::lod;
  if (std::ranges::all_of(rows, [](const Coordinate& c) { return c.lod == 0; })) {
    return LevelFrom::gradients;
  }
  throw file_error(file, "gives both lod and gradients, but a fetch takes one; remove the other");
}

}  // namespace

CoordinateFile read_coordinates(const std::filesystem::path& file, ImageType type) {
  const Csv csv = Csv::read(file);
  FieldColumns columns = find_fields(csv, file);
  CoordinateFile read{.warnings = fit_to_image(columns, type, file)};
  if (const std::string totals = csv.totals_in_words(); !totals.empty()) {
    read.warnings.push_back(fmt::format("{}: ignoring {}", file.string(), totals));
  }
  read.coordinates.reserve(csv.rows());
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    read.coordinates.push_back(read_coordinate_row(csv, row, columns));
  }
  read.level_from = level_from_columns(columns, read.coordinates, file);
  for (Coordinate& coordinate : read.coordinates) coordinate.level_from = read.level_from;
  return read;
}

}  // namespace textune
