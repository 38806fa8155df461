#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tuner/replay.hpp"

namespace textune {

/// The column that a search is to minimise or maximise.
struct SpaceGoal {
  /// If this is empty, the goal is the time, whose column must be recognisable by its name.
  std::string column;
  bool maximise = false;
};

struct RecordedParameter {
  std::string name;
  std::vector<std::string>
      labels;  ///< In a column of words, each value is a position in this list.
};

struct RecordedFile {
  tuner::RecordedSpace recorded;
  std::vector<RecordedParameter> parameters;
  SpaceGoal goal;                      ///< The goal, with its column spelt as in the file.
  std::vector<double> values;          ///< The goal's value in each row, in the file's own units.
  std::optional<double> units_per_ms;  ///< This is absent if the goal is not a time.
  std::string reading;                 ///< One line that says how the file was read.
};

/// Reads a search space from a CSV file with a row for each point. A point failed if its goal's
/// cell is empty, NaN or a word. Every column that is not a measurement is a parameter, which is
/// ordered if it holds only numbers, and doesn't apply in a row that leaves it empty. Throws
/// InputError for a bad file, and where it is unclear which column is the goal.
RecordedFile read_recorded_file(const std::filesystem::path& file, const SpaceGoal& goal);

/// The costs of `other`, as a prior for a search of `searched`. Parameters are matched by name, and
/// one that either file lacks is left out. Throws InputError, which names `other_file`, where they
/// have none in common.
tuner::Prior prior_from(const RecordedFile& other, const std::filesystem::path& other_file,
                        const RecordedFile& searched);

}  // namespace textune
