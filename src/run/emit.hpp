#pragma once

#include <string>
#include <vector>

#include "backends/backend.hpp"
#include "emit/header.hpp"
#include "results/results.hpp"

namespace textune {

struct Selection {
  std::vector<Tuned> results;  ///< The list is empty if no problem has a winner.
  std::vector<std::string> warnings;
};

/// What one header's code depends on: the problem without its sizes, data and budgets.
Problem without_sizes(Problem problem);

/// What each input's new data is held to, from what was measured on the tuned data.
std::vector<DataLimit> data_limits(const Tuned& tuned, const Case& measured,
                                   std::span<const FileRecord> tuned_files,
                                   std::vector<std::string>& warnings);

/// What a header should hold: the case `case_id` on every device that ran it, or else the winners
/// of the first problem at all its sizes and on all devices. Throws InputError.
Selection select_for_header(const Results& results, const std::string& case_id,
                            const Backend& backend);

}  // namespace textune
