#pragma once

#include <string>

#include "results/results.hpp"

namespace textune {

enum class ExportFormat { csv, google_benchmark, github_action, t4, kernel_tuner };
constexpr auto names_of(ExportFormat) {
  return std::to_array<std::string_view>(
      {"csv", "google-benchmark", "github-action", "t4", "kernel-tuner"});
}

/// Returns the whole text of a file that gives the results in another tool's format.
std::string exported(const Results& results, ExportFormat format);

}  // namespace textune
