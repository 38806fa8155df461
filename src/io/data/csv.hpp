#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/data/csv_records.hpp"

namespace textune {

/// A table as people and spreadsheets write it: separated by commas, semicolons, tabs, bars or
/// spaces, with quotes, decimal commas, blank rows, `#` comments and title lines. Where a file can
/// be read in two ways it throws InputError, which names the file, the line and the ambiguity.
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
  [[nodiscard]] std::size_t rows() const { return records_.size() - first_row_; }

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
  void check_shape() const;
  void check_decimal_mark() const;

  std::filesystem::path origin_;
  char separator_;
  CsvRecords records_;
  std::vector<std::string> names_;
  std::size_t first_row_ = 0;
  std::size_t columns_ = 0;
};

}  // namespace textune
