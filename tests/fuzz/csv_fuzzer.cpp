#include "data/csv.hpp"
#include "harness.hpp"

namespace textune {

void parse_fuzzed(std::string_view bytes) {
  const Csv csv(bytes, "fuzzed",
                bytes.size() % 2 == 0 ? Csv::Header::optional : Csv::Header::required);
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    require(csv.line(row) >= 1, "lines count from 1");
    for (std::size_t column = 0; column < csv.columns(); ++column) {
      require(!csv.try_number(row, column) || !csv.text(row, column).empty(),
              "an empty cell is no number");
    }
  }
}

}  // namespace textune
