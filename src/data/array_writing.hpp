#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "data/file_array.hpp"

// The file's extension chooses between .npy, TIFF, PNG and Netpbm.
namespace textune {

/// Throws InputError unless such a file can hold an array of this shape and type. A picture's axes
/// are rows, columns and perhaps channels. It looks at no elements.
void check_array_file(const FileArray& array, const std::filesystem::path& file);

/// The contents of that file. PNG and Netpbm hold only codes, so floats are taken for samples of
/// texels of the type `sampled`, and are encoded as those were. Values that this clamps are
/// reported in `warnings`.
std::string array_file_contents(FileArray array, const std::filesystem::path& file, Scalar sampled,
                                std::vector<std::string>& warnings);

}  // namespace textune
