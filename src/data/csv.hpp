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
  /// Ignores letter case.
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// Data rows only, from 0.
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  /// 1 where the first column holds the rows' numbers or labels, as pandas writes them; else 0.
  [[nodiscard]] std::size_t index_columns() const;
  /// The lines of the rows of empty cells below the header, which `rows` leaves out.
  [[nodiscard]] std::vector<int> empty_rows() const;
  /// "the total in line 9", for the rows that sum others up and are left out. Empty if none is.
  [[nodiscard]] std::string totals_in_words() const;

  /// Trimmed and unquoted; empty past the end of a short row.
  [[nodiscard]] std::string_view text(std::size_t row, std::size_t column) const;
  /// Nothing for an empty cell or a word. "nan" and "inf" are numbers.
  [[nodiscard]] std::optional<double> try_number(std::size_t row, std::size_t column) const;
  /// Throws InputError, with the line, the column and the value, where the cell holds no number.
  [[nodiscard]] double number(std::size_t row, std::size_t column) const;

  [[nodiscard]] int line(std::size_t row) const;  ///< In the file, from 1.
  /// "FILE, line 12", to start a message with.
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
  std::vector<std::uint32_t> rows_;  ///< The record of each.
  std::vector<int> total_lines_;
  std::size_t columns_ = 0;
};

/// Whether a row or a column of this label holds totals.
bool is_total_label(std::string_view label);

}  // namespace textune
