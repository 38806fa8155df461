#pragma once

#include <optional>
#include <string>
#include <vector>

namespace textune {

/// Nothing if `report` can run; else what was looked for and what to install, in one line.
std::optional<std::string> report_needs();

/// Replaces this process with the Python package that draws the report. Throws UnavailableError.
[[noreturn]] void exec_report(const std::vector<std::string>& arguments);

}  // namespace textune
