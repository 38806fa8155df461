#pragma once

#include <optional>
#include <string>
#include <vector>

namespace textune {

/// Returns nothing if `report` can run, or else a line that says what to install.
std::optional<std::string> missing_for_report();

/// Runs the Python package that draws the report, and gives its status. Throws UnavailableError.
int run_report_program(const std::vector<std::string>& arguments);

}  // namespace textune
