#pragma once

#include <filesystem>

#include "tuner/replay.hpp"

namespace textune {

/// A CSV file with a row for each point. The time is the column `time_ms`, or else the last one;
/// where it is empty, NaN or a word, the point failed. The other columns are parameters: ordered
/// if they hold only numbers, and moot in a row that leaves them empty. Throws InputError.
tuner::RecordedSpace read_recorded_space(const std::filesystem::path& file);

}  // namespace textune
