#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/run_summary.hpp"

// What differs between two runs, apart from their cases.
namespace textune {

/// Maps each device model that only the candidate run has to one that only the base run has. Throws
/// InputError if there is such a pair, unless `allow_different` is set.
std::map<std::string, std::string> match_devices(const RunSummary& base,
                                                 const RunSummary& candidate, bool allow_different);

/// Returns a note for each changed driver, compiler, kernel source or data file, and for each
/// device that was shared with other processes.
std::vector<std::string> changed_circumstances(const RunSummary& base, const RunSummary& candidate,
                                               const std::map<std::string, std::string>& aliases);

}  // namespace textune
