#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace textune {

/// Text cut into cells at one separator, without its blank rows, its comments and the empty cells
/// that end a row. A space as the separator stands for any run of blanks.
class CsvRecords {
 public:
  /// Stops after `max_records`. Throws InputError for an open quote, or too many cells.
  CsvRecords(std::string_view text, char separator, const std::filesystem::path& origin,
             std::size_t max_records = SIZE_MAX);

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  [[nodiscard]] std::size_t width(std::size_t record) const {
    return first_cells_[record + 1] - first_cells_[record];
  }
  [[nodiscard]] std::string_view cell(std::size_t record, std::size_t column) const;
  [[nodiscard]] int line(std::size_t record) const { return lines_[record]; }
  /// The width that most records have; of two as common, the greater.
  [[nodiscard]] std::size_t usual_width() const;
  /// The last comment above the first record, without its `#`: NumPy writes its header so.
  [[nodiscard]] const std::string& leading_comment() const { return leading_comment_; }
  /// The lines of the rows that were left out although they have cells, all of them empty.
  [[nodiscard]] const std::vector<int>& empty_rows() const { return empty_rows_; }

 private:
  std::string cells_;
  std::vector<std::uint32_t> cell_starts_{0};
  std::vector<std::uint32_t> first_cells_{0};
  std::vector<int> lines_;
  std::vector<int> empty_rows_;
  std::string leading_comment_;
};

/// A number with a point or a comma as its decimal mark, and no grouping of digits.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace textune
