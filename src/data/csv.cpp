#include "data/csv.hpp"

#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "data/input_file.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

constexpr std::int64_t max_csv_bytes = std::int64_t{256} << 20;
constexpr std::size_t sniffed_records = 1000;

struct CellCounts {
  std::size_t numbers = 0;
  std::size_t words = 0;
};

CellCounts count_cells(const CsvRecords& records, std::size_t record) {
  CellCounts counts;
  for (std::size_t column = 0; column < records.width(record); ++column) {
    const std::string_view cell = records.cell(record, column);
    if (!cell.empty()) ++(parse_decimal(cell) ? counts.numbers : counts.words);
  }
  return counts;
}

std::string shown_cell(std::string_view cell) {
  std::string shown(cell.substr(0, 40));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, '?');
  return shown;
}

/// Whether the text is "x", "1,5", "2", "2,25": one name over numbers with decimal commas.
bool is_named_comma_column(std::string_view text, const std::filesystem::path& origin) {
  const CsvRecords lines(text, '\n', origin, sniffed_records);
  std::size_t first = 0;
  while (first < lines.size() && !parse_decimal(lines.cell(first, 0))) ++first;
  if (first == 0 || first == lines.size()) return false;
  if (lines.cell(first - 1, 0).find(',') != std::string_view::npos) return false;
  if (lines.leading_comment().find(',') != std::string::npos) return false;
  while (first < lines.size() && parse_decimal(lines.cell(first, 0))) ++first;
  return first == lines.size();
}

/// The first candidate that splits most lines. Commas and spaces come last, since they also
/// stand inside cells. A line break means that there is one column.
char find_separator(std::string_view text, const std::filesystem::path& origin,
                    Csv::Header header) {
  if (text.find('\0') != std::string_view::npos) {
    throw file_error(origin, "is not text; save it as CSV in UTF-8");
  }
  for (const char candidate : {';', '\t', '|', ',', ' '}) {
    const CsvRecords sample(text, candidate, origin, sniffed_records);
    // Titles stand at the top, and in a short file they may outnumber the rows.
    const bool ends_split = sample.size() > 0 && sample.width(sample.size() - 1) > 1 &&
                            count_cells(sample, sample.size() - 1).numbers > 0;
    if (sample.usual_width() < 2 && !ends_split) continue;
    if (candidate != ',') return candidate;
    if (is_named_comma_column(text, origin)) {
      if (header == Csv::Header::required) return '\n';
      throw file_error(origin,
                       "could be two columns, or one with decimal commas; name each column in a "
                       "header, or write decimal points");
    }
    // "1,5 2,25" splits at its commas into cells that hold a space.
    const CsvRecords words(text, ' ', origin, sniffed_records);
    const std::size_t last = words.size() - 1;
    if (words.size() == 0 || count_cells(sample, sample.size() - 1).words == 0) return ',';
    return words.width(last) > 1 && count_cells(words, last).words == 0 ? ' ' : ',';
  }
  // Where only the first column is filled, the rows still end in separators.
  const std::size_t last = text.find_last_not_of(" \t\r\n");
  const bool trails = last != std::string_view::npos && (text[last] == ',' || text[last] == ';');
  return trails ? text[last] : '\n';
}

/// A line of words above the header, or above the numbers, that doesn't span the table.
bool is_title(const CsvRecords& records, std::size_t record, std::size_t table_width) {
  if (record + 1 >= records.size()) return false;
  const CellCounts own = count_cells(records, record);
  if (own.words == 0) return false;
  if (records.width(record) < table_width) return true;
  if (count_cells(records, record + 1).numbers > 0) return false;
  const std::size_t next_width = records.width(record + 1);
  return own.numbers > 0 || table_width == 1 ||
         (next_width >= table_width && next_width != records.width(record));
}

/// "1,234" could be one thousand and more. "0,234", "1,23" and "1234,567" could not.
bool could_be_grouped(std::string_view number) {
  number.remove_prefix(std::min(number.find_first_of("0123456789,"), number.size()));
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number[0] != '0' && number.size() == comma + 4 &&
         number.find_first_of("eE") == std::string_view::npos;
}

std::string plain_label(std::string_view cell) {
  return folded(cell.substr(0, cell.find_first_of(":(")));
}

}  // namespace

bool is_total_label(std::string_view label) {
  constexpr std::array totals{"total",    "totals", "subtotal", "grandtotal",
                              "sumtotal", "gesamt", "totale"};
  return std::ranges::count(totals, plain_label(label)) > 0;
}

Csv Csv::read(const std::filesystem::path& file, Header header) {
  return {read_text_file(file, max_csv_bytes), file, header};
}

Csv::Csv(std::string_view text, std::filesystem::path origin, Header header)
    : origin_(std::move(origin)),
      separator_(find_separator(text, origin_, header)),
      records_(text, separator_, origin_) {
  if (records_.size() == 0) throw file_error(origin_, "is empty; add a header and rows");
  find_header(header);
  find_rows();
  check_shape();
  check_decimal_mark();
}

void Csv::find_header(Header header) {
  constexpr std::size_t max_titles = 50;
  columns_ = records_.usual_width();
  if (columns_ == 1) columns_ = records_.width(records_.size() - 1);
  while (first_row_ < max_titles && is_title(records_, first_row_, columns_)) ++first_row_;
  // "x,y" above "1,5,2,5" is no title: it is the header of numbers with decimal commas.
  if (first_row_ > 0 && count_cells(records_, first_row_).words == 0) {
    const std::size_t names = count_cells(records_, first_row_ - 1).words;
    if (separator_ == ',' && names > 1 && 2 * names >= columns_) --first_row_;
  }

  const auto take_names = [&](const CsvRecords& source, std::size_t record) {
    columns_ = source.width(record);
    for (std::size_t i = 0; i < columns_; ++i) names_.emplace_back(source.cell(record, i));
  };
  // pandas leaves its index column unnamed, and numbers the columns that have no names.
  const CellCounts first = count_cells(records_, first_row_);
  bool indexed = records_.cell(first_row_, 0).empty();
  for (std::size_t i = 1; i < columns_; ++i) {
    const std::string_view name = records_.cell(first_row_, i);
    indexed = indexed && (name == std::to_string(i - 1) || is_total_label(name));
  }
  if (indexed || (first.words > 0 && (first.numbers == 0 || header == Header::required))) {
    take_names(records_, first_row_++);
  } else if (header == Header::required) {
    const CsvRecords comment(records_.leading_comment(), separator_, origin_);
    if (comment.size() == 0 || comment.width(0) != columns_) {
      throw InputError(
          fmt::format("{}, line {}: has no header; add a first line that names the columns",
                      origin_.string(), records_.line(first_row_)));
    }
    take_names(comment, 0);
  }
}

void Csv::find_rows() {
  for (std::size_t record = first_row_; record < records_.size(); ++record) {
    if (sums_up(record)) {
      total_lines_.push_back(records_.line(record));
    } else {
      rows_.push_back(static_cast<std::uint32_t>(record));
    }
  }
}

/// "Total" always marks such a row. "Sum" and "mean" could name a point or a method, so the row
/// must be among the last, and its numbers must be what it says of the rows so far.
bool Csv::sums_up(std::size_t record) const {
  constexpr std::size_t most_summaries = 6;
  const bool is_late = record + most_summaries >= records_.size() && rows() > 1;
  std::string label;
  for (std::size_t column = 0; column < records_.width(record); ++column) {
    const std::string_view cell = records_.cell(record, column);
    if (cell.empty() || std::isalpha(static_cast<unsigned char>(cell[0])) == 0) continue;
    if (is_total_label(cell)) return true;
    if (is_late && label.empty()) label = plain_label(cell);
  }
  const bool is_mean = label == "mean" || label == "average" || label == "avg";
  if (!is_mean && label != "sum" && label != "summe" && label != "all") return false;
  for (std::size_t column = 0; column < records_.width(record); ++column) {
    const std::optional<double> claimed = parse_decimal(records_.cell(record, column));
    if (!claimed) continue;
    double sum = 0;
    double count = 0;
    for (std::size_t row = 0; row < rows(); ++row) {
      const std::optional<double> value = try_number(row, column);
      sum += value.value_or(0);
      count += value ? 1 : 0;
    }
    const double expected = is_mean ? sum / count : sum;
    if (!(std::abs(*claimed - expected) <= 0.005 * (1 + std::abs(expected)))) return false;
  }
  return true;
}

void Csv::check_shape() const {
  std::set<std::string> seen;
  for (std::string name : names_) {
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    if (name.empty() || seen.insert(name).second) continue;
    throw file_error(origin_, "two columns are named \"{}\"; rename one", shown_cell(name));
  }
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::size_t cells = records_.width(rows_[row]);
    if (cells <= columns_) continue;
    throw InputError(fmt::format(
        "{}: has {} cells, but the table has {} columns; {}", where(row), cells, columns_,
        separator_ == ',' ? "if those are decimal commas, separate cells with semicolons"
                          : "give every row and the header the same columns"));
  }
}

void Csv::check_decimal_mark() const {
  std::optional<std::size_t> point_row;
  std::optional<std::pair<std::size_t, std::string_view>> comma;
  bool surely_decimal = separator_ == ';';
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::size_t i = 0; i < records_.width(rows_[row]); ++i) {
      const std::string_view cell = text(row, i);
      const std::size_t mark = cell.find_first_of(point_row ? "," : ",.");
      if (mark == std::string_view::npos || !parse_decimal(cell)) continue;
      if (cell[mark] == '.') {
        point_row = row;
        continue;
      }
      if (!comma) comma = {row, cell};
      surely_decimal = surely_decimal || !could_be_grouped(cell);
    }
  }
  if (!comma || (surely_decimal && !point_row)) return;
  throw InputError(fmt::format(
      "{}: the comma in \"{}\" is ambiguous: {}; write numbers with decimal points and no "
      "thousands separators",
      where(comma->first), shown_cell(comma->second),
      point_row ? fmt::format("line {} has a point", line(*point_row))
                : "it could mark decimals or thousands"));
}

std::optional<std::size_t> Csv::column(std::string_view name) const {
  const std::string wanted(name);
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (::strcasecmp(names_[i].c_str(), wanted.c_str()) == 0) return i;
  }
  return std::nullopt;
}

std::size_t Csv::index_columns() const {
  // A file that pandas has read and written again has the second name.
  return names_.size() > 1 &&
                 (names_[0].empty() || names_[0] == "Unnamed: 0" || names_[0] == "index")
             ? 1
             : 0;
}

std::vector<int> Csv::empty_rows() const {
  // Spreadsheets leave such a row between a title and the table.
  const int top = first_row_ == 0 ? 0 : records_.line(first_row_ - (names_.empty() ? 0 : 1));
  std::vector<int> lines = records_.empty_rows();
  std::erase_if(lines, [&](int line) { return line < top; });
  return lines;
}

std::string Csv::totals_in_words() const {
  if (total_lines_.empty()) return "";
  const auto shown = std::span(total_lines_).first(std::min<std::size_t>(total_lines_.size(), 5));
  return fmt::format("the totals in line{} {}{}", shown.size() > 1 ? "s" : "",
                     fmt::join(shown, ", "),
                     shown.size() < total_lines_.size() ? " and others" : "");
}

std::string_view Csv::text(std::size_t row, std::size_t column) const {
  return records_.cell(rows_[row], column);
}

std::optional<double> Csv::try_number(std::size_t row, std::size_t column) const {
  return parse_decimal(text(row, column));
}

double Csv::number(std::size_t row, std::size_t column) const {
  if (const auto value = try_number(row, column)) return *value;
  const std::string name =
      column < names_.size() ? shown_cell(names_[column]) : std::to_string(column + 1);
  const std::string_view cell = text(row, column);
  throw InputError(fmt::format(
      "{}, column {}: {}; write a plain number such as 1234.5, or nan for a missing one",
      where(row), name,
      cell.empty() ? "the cell is empty" : '"' + shown_cell(cell) + "\" is not a number"));
}

int Csv::line(std::size_t row) const { return records_.line(rows_[row]); }

std::string Csv::where(std::size_t row) const {
  return fmt::format("{}, line {}", origin_.string(), line(row));
}

}  // namespace textune
