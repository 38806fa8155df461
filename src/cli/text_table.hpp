#pragma once

#include <string>
#include <vector>

namespace textune {

using TableRow = std::vector<std::string>;

/// Prints rows of equal length to stdout, in columns.
void print_aligned(const std::vector<TableRow>& rows);

/// Three significant digits, with no exponent for large numbers.
std::string short_number(double value);

}  // namespace textune
