#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/csv_records.hpp"

namespace textune {

/// A table as people and spreadsheets write it: separated by commas, semicolons, tabs, bars or
/// spaces, with quotes, decimal commas, blank rows, `#` comments, title lines and rows of totals.
/// Where a file can be read in two ways it throws InputError, which names the file, the line and
/// the ambiguity.
class Csv {
 public:
  enum class Header { required, optional };

  static Csv read(const std::filesystem::path& file, Header header = Header::required);
  /// `origin` names the text in messages.
  Csv(std::string_view text, std::filesystem::path origin, Header header = Header::required);

  /// The columns' names, trimmed; empty where the file has no header.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Finds a column by its name, in any letter case.
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// Counts the rows of data, without the header, titles and totals. Rows are numbered from 0.
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  /// Returns 1 if the first column holds row numbers or labels, as pandas writes them, else 0.
  [[nodiscard]] std::size_t index_columns() const;
  /// The line numbers of the rows below the header whose cells are all empty. `rows` skips them.
  [[nodiscard]] std::vector<int> empty_rows() const;
  /// Names the rows of totals that were left out, as in "the totals in line 9". The text is empty
  /// if there are none.
  [[nodiscard]] std::string totals_in_words() const;

  /// A cell's text, trimmed and unquoted. A cell past the end of a short row is empty.
  [[nodiscard]] std::string_view text(std::size_t row, std::size_t column) const;
  /// Returns nothing for an empty cell or a word. "nan" and "inf" count as numbers.
  [[nodiscard]] std::optional<double> try_number(std::size_t row, std::size_t column) const;
  /// Throws InputError, with the line, the column and the value, where the cell holds no number.
  [[nodiscard]] double number(std::size_t row, std::size_t column) const;

  /// The row's line number in the file, counted from 1.
  [[nodiscard]] int line(std::size_t row) const;
  /// Returns the start of a message about the row, as in "FILE, line 12".
  [[nodiscard]] std::string where(std::size_t row) const;

 private:
  void find_header(Header header);
  void find_rows();
  [[nodiscard]] bool sums_up(std::size_t record) const;
  void check_shape() const;
  void check_decimal_mark() const;

  std::filesystem::path origin_;
  char separator_;
  CsvRecords records_;
  std::vector<std::string> names_;
  std::size_t first_row_ = 0;
  std::vector<std::uint32_t> rows_;  ///< Each data row's index in `records_`.
  std::vector<int> total_lines_;
  std::size_t columns_ = 0;
};

/// Whether a row or a column with this label, such as "Total", sums up the others.
bool is_total_label(std::string_view label);

}  // namespace textune
