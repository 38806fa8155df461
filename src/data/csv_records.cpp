#include "data/csv_records.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "data/input_file.hpp"

namespace textune {
namespace {

constexpr std::size_t max_csv_cells = std::size_t{1} << 25;
constexpr std::string_view no_break_space = "\xc2\xa0";
constexpr std::string_view typeset_minus = "\xe2\x88\x92";

std::string_view trim_cell(std::string_view cell) {
  for (std::size_t before = SIZE_MAX; cell.size() != before;) {
    before = cell.size();
    for (const std::string_view blank : {{" "}, {"\t"}, no_break_space}) {
      if (cell.starts_with(blank)) cell.remove_prefix(blank.size());
      if (cell.ends_with(blank)) cell.remove_suffix(blank.size());
    }
  }
  return cell;
}

/// A spreadsheet's error values start with # too, and their rows must not vanish.
bool starts_comment(std::string_view line) {
  for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#') || line.starts_with("sep=");
}

struct CsvCursor {
  [[nodiscard]] bool at_line_end() const {
    return rest.empty() || rest[0] == '\n' || rest[0] == '\r';
  }
  [[nodiscard]] bool at_separator() const {
    return rest[0] == separator || (separator == ' ' && rest[0] == '\t');
  }
  void skip_blanks() {
    while (rest.starts_with(' ') || (separator != '\t' && rest.starts_with('\t'))) take();
  }
  char take() {
    const char taken = rest[0];
    rest.remove_prefix(1);
    if (taken == '\n' || (taken == '\r' && !rest.starts_with('\n'))) ++line;
    return taken;
  }
  std::string_view take_line() {
    const std::string_view text = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(text.size());
    return text;
  }
  /// False if the quote never closes.
  bool take_quoted(std::string& cell) {
    take();
    while (!rest.empty()) {
      const char taken = take();
      if (taken == '"' && !rest.starts_with('"')) return true;
      cell += taken == '"' ? take() : taken;
    }
    return false;
  }
  bool take_cell(std::string& cell) {
    cell.clear();
    skip_blanks();
    if (rest.starts_with('"') && !take_quoted(cell)) return false;
    while (!at_line_end() && !at_separator()) cell += take();
    if (!at_line_end()) take();
    return true;
  }

  std::string_view rest;
  char separator;
  int line = 1;
};

}  // namespace

CsvRecords::CsvRecords(std::string_view text, char separator, const std::filesystem::path& origin,
                       std::size_t max_records) {
  CsvCursor cursor{text, separator};
  std::string scratch;
  while (!cursor.rest.empty() && size() < max_records) {
    cursor.skip_blanks();
    const int first_line = cursor.line;
    if (starts_comment(cursor.rest)) {
      const std::string_view comment = cursor.take_line();
      if (size() == 0 && comment[0] == '#') leading_comment_ = comment.substr(1);
    }
    std::size_t filled = first_cells_.back();
    const bool has_cells = !cursor.at_line_end();
    while (!cursor.at_line_end()) {
      if (!cursor.take_cell(scratch)) {
        throw file_error(origin, "line {}: a quote is never closed; close it", first_line);
      }
      cells_ += trim_cell(scratch);
      if (cells_.size() > cell_starts_.back()) filled = cell_starts_.size();
      cell_starts_.push_back(static_cast<std::uint32_t>(cells_.size()));
      if (cell_starts_.size() > max_csv_cells) {
        throw file_error(origin, "has over {} cells, the limit; use a .npy file", max_csv_cells);
      }
    }
    if (!cursor.rest.empty()) cursor.take();
    cell_starts_.resize(filled + 1);
    if (filled == first_cells_.back()) {
      if (has_cells) empty_rows_.push_back(first_line);
      continue;
    }
    first_cells_.push_back(static_cast<std::uint32_t>(filled));
    lines_.push_back(first_line);
  }
}

std::string_view CsvRecords::cell(std::size_t record, std::size_t column) const {
  if (column >= width(record)) return {};
  const std::size_t index = first_cells_[record] + column;
  return std::string_view(cells_).substr(cell_starts_[index],
                                         cell_starts_[index + 1] - cell_starts_[index]);
}

std::size_t CsvRecords::usual_width() const {
  std::map<std::size_t, std::size_t> counts;
  for (std::size_t record = 0; record < size(); ++record) ++counts[width(record)];
  std::pair<std::size_t, std::size_t> most{0, 0};
  for (const auto& [cells, count] : counts) most = std::max(most, {count, cells});
  return most.second;
}

std::optional<double> parse_decimal(std::string_view text) {
  std::string digits(text);
  if (digits.starts_with(typeset_minus)) digits.replace(0, typeset_minus.size(), 1, '-');
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
  std::ranges::replace(digits, ',', '.');
  double value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace textune
