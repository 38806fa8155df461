#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/image.hpp"
#include "model/sampler.hpp"

namespace textune {

struct CoordinateFile {
  /// The file's columns decide how all of its coordinates choose their mip level.
  LevelFrom level_from = LevelFrom::base;
  std::vector<Coordinate> coordinates;
  std::vector<std::string> warnings;  ///< Each warning is one line for standard error.
};

/// Reads a CSV file with columns among x y z layer lod x_dx y_dx z_dx x_dy y_dy z_dy, for an
/// image of the given type. Throws InputError.
CoordinateFile read_coordinates(const std::filesystem::path& file, ImageType type);

}  // namespace textune
