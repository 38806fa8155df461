#pragma once

#include <filesystem>
#include <vector>

#include "results/run_summary.hpp"

// A history is a file with one line of JSON for each run. It is only ever appended to.
namespace textune {

/// Appends a run, and creates the file if need be. It waits for other writers, and drops a line
/// that a killed one left unfinished. If the file is not a history or the disk is full, it throws
/// InputError and changes nothing.
void append_to_history(const std::filesystem::path& store, const RunSummary& run);

/// Returns the runs, oldest first, and ignores an unfinished last line. Throws InputError for a
/// file that is damaged, of a newer version, or not a history.
std::vector<RunSummary> read_history(const std::filesystem::path& store);

/// Tells a history by its first bytes. A pipe never counts as one, since it can't be read twice.
bool is_history(const std::filesystem::path& file);

/// Keeps the runs that share a device model with the candidate, or the last run if none does.
std::vector<RunSummary> runs_on_devices_of(const RunSummary& candidate,
                                           std::vector<RunSummary> runs);

}  // namespace textune
