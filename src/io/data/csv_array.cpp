#include <cstring>
#include <numeric>

#include "io/data/csv.hpp"
#include "io/data/file_array.hpp"

namespace textune {
namespace {

/// The columns that hold data. Where all are named as coordinates, their names give the order.
std::vector<std::size_t> data_columns(const Csv& csv) {
  const std::size_t index_columns = csv.names().size() > 1 && csv.names()[0].empty() ? 1 : 0;
  std::vector<std::size_t> columns;
  for (const char* name :
       {"x", "y", "z", "layer", "lod", "x_dx", "y_dx", "z_dx", "x_dy", "y_dy", "z_dy"}) {
    if (const auto column = csv.column(name)) columns.push_back(*column);
  }
  if (columns.size() == csv.columns() - index_columns) return columns;
  columns.resize(csv.columns() - index_columns);
  std::iota(columns.begin(), columns.end(), index_columns);
  return columns;
}

}  // namespace

FileArray read_csv_array(const std::filesystem::path& file) {
  const Csv csv = Csv::read(file, Csv::Header::optional);
  const std::vector<std::size_t> columns = data_columns(csv);
  FileArray array{.shape = {static_cast<std::int64_t>(csv.rows()), std::ssize(columns)},
                  .kind = ChannelKind::floating,
                  .element_bytes = sizeof(double)};
  array.elements.resize(static_cast<std::size_t>(array_bytes(array, file)));
  std::byte* to = array.elements.data();
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    for (const std::size_t column : columns) {
      const double value = csv.number(row, column);
      std::memcpy(to, &value, sizeof value);
      to += sizeof value;
    }
  }
  return array;
}

}  // namespace textune
