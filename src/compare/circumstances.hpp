#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/run_summary.hpp"

// What differs between two runs, apart from their cases.
namespace textune {

/// The base's model that each model of the candidate stands for, where the base lacks it.
/// Throws InputError where each run has a model that the other lacks, unless that is allowed.
std::map<std::string, std::string> match_devices(const RunSummary& base,
                                                 const RunSummary& candidate, bool allow_different);

/// A line for each changed driver, compiler, kernel source or data file, and for other tenants of a
/// device.
std::vector<std::string> changed_circumstances(const RunSummary& base, const RunSummary& candidate,
                                               const std::map<std::string, std::string>& aliases);

}  // namespace textune
