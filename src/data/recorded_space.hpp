#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tuner/replay.hpp"

namespace textune {

/// The column that a search is to make best.
struct SpaceGoal {
  std::string column;  ///< Empty for the time, which the columns' names must make plain.
  bool maximise = false;
};

struct RecordedFile {
  tuner::RecordedSpace recorded;
  SpaceGoal goal;                      ///< With the column as the file names it.
  std::vector<double> values;          ///< That column as the file has it, by row.
  std::optional<double> units_per_ms;  ///< Nothing where it holds no time.
  std::string reading;                 ///< One line that says how the file was read.
};

/// A CSV file with a row for each point. Where the goal's cell is empty, NaN or a word, the point
/// failed. The columns that are no measurements are parameters: ordered if they hold only numbers,
/// and moot in a row that leaves them empty. Throws InputError, also where the goal is in doubt.
RecordedFile read_recorded_file(const std::filesystem::path& file, const SpaceGoal& goal);

inline tuner::RecordedSpace read_recorded_space(const std::filesystem::path& file) {
  return read_recorded_file(file, {}).recorded;
}

}  // namespace textune
