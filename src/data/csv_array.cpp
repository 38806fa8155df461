#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "data/csv.hpp"
#include "data/file_array.hpp"
#include "data/input_file.hpp"
#include "model/array_shape.hpp"

namespace textune {
namespace {

/// In their usual order, or nothing unless every column is named as a coordinate.
std::vector<std::size_t> columns_named_as_coordinates(const Csv& csv) {
  std::vector<std::size_t> columns;
  for (const char* name :
       {"x", "y", "z", "layer", "lod", "x_dx", "y_dx", "z_dx", "x_dy", "y_dy", "z_dy"}) {
    if (const auto column = csv.column(name)) columns.push_back(*column);
  }
  if (columns.size() != csv.columns() - csv.index_columns()) columns.clear();
  return columns;
}

/// The cells of a file that are its numbers.
struct CsvWindow {
  std::size_t first_row = 0;
  std::vector<std::size_t> columns;

  [[nodiscard]] std::vector<std::int64_t> shape(const Csv& csv) const {
    return {static_cast<std::int64_t>(csv.rows() - first_row), std::ssize(columns)};
  }
  /// The columns may be an image's rows or its channels.
  [[nodiscard]] bool fits(const Csv& csv, const ArrayUse& use) const {
    return !use.shape.empty() &&
           (squeezed(shape(csv)) == use.shape || squeezed({shape(csv)[0]}) == use.shape);
  }
};

/// pandas numbers columns that have no names, which looks like a row of data.
bool first_row_counts(const Csv& csv) {
  for (std::size_t column = 0; column < csv.columns(); ++column) {
    if (csv.text(0, column) != std::to_string(column)) return false;
  }
  return csv.names().empty() && csv.rows() > 1;
}

bool first_column_counts(const Csv& csv) {
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    if (csv.text(row, 0) != std::to_string(row)) return false;
  }
  return csv.names().empty() && csv.rows() > 2 && csv.columns() > 1;
}

/// Whether the rows after the first are floats as pandas writes them, never as bare whole numbers.
/// One column of fractions after a 0 could be a ramp, unless one of them is written as 1.0.
bool rest_is_floats(const Csv& csv) {
  bool shows_style = csv.columns() > 1;
  for (std::size_t row = 1; row < csv.rows(); ++row) {
    for (std::size_t column = 0; column < csv.columns(); ++column) {
      const std::string_view cell = csv.text(row, column);
      if (!cell.empty() && cell.find_first_not_of("+-0123456789") == std::string_view::npos)
        return false;
      shows_style = shows_style || cell.ends_with(".0");
    }
  }
  return shows_style;
}

[[noreturn]] void refuse_counting(const Csv& csv, const std::vector<CsvWindow>& windows,
                                  bool is_image) {
  const auto extent = [&](const CsvWindow& window) {
    return fmt::format("--extent {}x{}", window.shape(csv)[1], window.shape(csv)[0]);
  };
  if (!is_image) {
    throw InputError(csv.where(0) +
                     ": 0, 1, ... could be the header that pandas writes, or data; delete the line "
                     "if it is a header, or else write its first number as 0.0");
  }
  std::vector<std::string> readings;
  for (const CsvWindow& window : std::span(windows).subspan(1)) {
    readings.push_back(fmt::format("the {} that pandas writes ({})",
                                   window.first_row > 0 ? "header" : "index", extent(window)));
  }
  throw InputError(
      fmt::format("{}: the first {} counts 0, 1, ..., and could be {}, or texels ({}); "
                  "choose with that flag, or with image.extent",
                  csv.where(0), windows[1].first_row > 0 ? "row" : "column",
                  fmt::join(readings, ", "), extent(windows[0])));
}

CsvWindow choose_window(const Csv& csv, const ArrayUse& use) {
  CsvWindow whole{.columns = columns_named_as_coordinates(csv)};
  if (!whole.columns.empty()) return whole;
  const bool ends_in_totals = csv.names().size() > 1 && is_total_label(csv.names().back());
  whole.columns.resize(csv.columns() - csv.index_columns() - (ends_in_totals ? 1 : 0));
  std::iota(whole.columns.begin(), whole.columns.end(), csv.index_columns());
  if (csv.rows() == 0) return whole;

  std::vector windows{whole};
  const bool may_have_header = first_row_counts(csv);
  if (may_have_header) windows.push_back({1, whole.columns});
  // A table's columns are counted later, so an index there can't pass unseen.
  if (use.is_image && first_column_counts(csv)) {
    windows.push_back({0, {whole.columns.begin() + 1, whole.columns.end()}});
  }
  for (const CsvWindow& window : windows) {
    if (windows.size() == 1 || window.fits(csv, use)) return window;
  }
  if (may_have_header && rest_is_floats(csv)) return windows[1];
  if (!use.is_image && csv.columns() == 1) return whole;
  refuse_counting(csv, windows, use.is_image);
}

/// In a list of coordinates such a row is a spacer. In a grid it may be a row of missing values.
void check_empty_rows(const Csv& csv, const CsvWindow& window, const ArrayUse& use,
                      const std::filesystem::path& file) {
  const std::vector<int> lines = csv.empty_rows();
  if (lines.empty() || window.fits(csv, use) ||
      (!use.is_image && !columns_named_as_coordinates(csv).empty())) {
    return;
  }
  throw InputError(fmt::format(
      "{}, line {}: a row of empty cells could be a row of missing values, or a spacer; write nan "
      "in its cells (pandas: na_rep='nan'), or delete the line if it is a spacer",
      file.string(), lines.front()));
}

std::string left_out_of(const Csv& csv, const CsvWindow& window) {
  std::vector<std::string> parts;
  if (window.first_row > 0 || !csv.names().empty()) parts.emplace_back("its header");
  if (!window.columns.empty()) {
    if (std::ranges::min(window.columns) > 0) parts.emplace_back("its first column");
    if (std::ranges::max(window.columns) + 1 < csv.columns())
      parts.emplace_back("its column of totals");
  }
  if (!csv.totals_in_words().empty()) parts.push_back(csv.totals_in_words());
  return fmt::format("{}", fmt::join(parts, " and "));
}

}  // namespace

FileArray read_csv_array(const std::filesystem::path& file, const ArrayUse& use) {
  const Csv csv = Csv::read(file, Csv::Header::optional);
  const CsvWindow window = choose_window(csv, use);
  check_empty_rows(csv, window, use, file);
  FileArray array{.shape = window.shape(csv),
                  .kind = ChannelKind::floating,
                  .element_bytes = sizeof(double),
                  .left_out = left_out_of(csv, window)};
  array.elements.resize(static_cast<std::size_t>(array_bytes(array, file)));
  std::byte* to = array.elements.data();
  for (std::size_t row = window.first_row; row < csv.rows(); ++row) {
    for (const std::size_t column : window.columns) {
      const double value = csv.number(row, column);
      std::memcpy(to, &value, sizeof value);
      to += sizeof value;
    }
  }
  return array;
}

}  // namespace textune
