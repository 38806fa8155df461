#pragma once

#include <filesystem>
#include <vector>

#include "results/run_summary.hpp"

// A history is a file of JSON lines, a run a line, that is only ever appended to.
namespace textune {

/// Waits for other writers, and first drops a line that a killed one left torn. Creates the file.
/// Throws InputError, and changes nothing, where the file is something else or the disk is full.
void append_to_history(const std::filesystem::path& store, const RunSummary& run);

/// Oldest first, without a torn last line. Throws InputError for a foreign, newer or damaged file.
std::vector<RunSummary> read_history(const std::filesystem::path& store);

/// By its first bytes. False for a pipe, which could not be read again.
bool is_history(const std::filesystem::path& file);

/// The runs on the candidate's devices; the very last run if there are none.
std::vector<RunSummary> runs_on_devices_of(const RunSummary& candidate,
                                           std::vector<RunSummary> runs);

}  // namespace textune
