#pragma once

#include <optional>
#include <string>
#include <vector>

namespace textune {

/// Nothing if `report` can run; else what was looked for and what to install, in one line.
std::optional<std::string> report_needs();

/// Runs the Python package that draws the report, and gives its status. Throws UnavailableError.
int run_report_program(const std::vector<std::string>& arguments);

}  // namespace textune
