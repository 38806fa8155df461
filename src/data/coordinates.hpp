#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/image.hpp"
#include "model/sampler.hpp"

namespace textune {

struct CoordinateFile {
  LevelFrom level_from = LevelFrom::base;  ///< Of every coordinate: the columns decide it.
  std::vector<Coordinate> coordinates;
  std::vector<std::string> warnings;  ///< One line each, for standard error.
};

/// Reads a CSV file with columns among x y z layer lod x_dx y_dx z_dx x_dy y_dy z_dy, for an
/// image of the given type. Throws InputError.
CoordinateFile read_coordinates(const std::filesystem::path& file, ImageType type);

}  // namespace textune
