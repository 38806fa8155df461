#pragma once

#include <filesystem>
#include <optional>

#include "data/array_reading.hpp"
#include "model/problem.hpp"
#include "model/problem_data.hpp"

namespace textune {

/// What a data file's header says about its image.
struct DataDescription {
  ImageType type = ImageType::d2;
  Extent extent{1, 1, 1};
  std::int64_t layers = 1;
  Format format;
  std::optional<int> channel_axis;
  int levels = 1;
};
/// Reads a file's header, and returns nothing for raw bytes. Throws InputError for a bad file, and
/// for an array that the hints leave open to two readings.
std::optional<DataDescription> describe_data(const std::filesystem::path& file,
                                             const ImageHints& hints);

/// Guesses what a list of files is from its first two: slices if they have one size, else mip
/// levels. Throws InputError.
FilePer file_per_by_size(const std::filesystem::path& first, const std::filesystem::path& second);
/// Throws InputError where slices are listed as a shell sorts them, 1, 10, 2, and not by number.
void check_slice_order(const std::vector<std::string>& files);

/// A hash that is equal for inputs which read the same files in the same way.
std::uint64_t texels_fingerprint(const Input& input);

/// Throws InputError where a file's header or size doesn't suit the image. It reads no texels.
void check_data(const Input& input);

/// Tells the user how each input and table that comes from a file is read, in one line each. Throws
/// InputError.
std::vector<std::string> data_readings(const Problem& problem);

/// Loads the input's files and converts them to its format. An input without files gets random
/// texels from `seed`. Throws InputError.
HostImage load_input(const Input& input, std::uint64_t seed);
/// Loads a .npy or CSV file of numbers.
Table load_table(const std::filesystem::path& file);
std::vector<std::int64_t> table_shape(const std::filesystem::path& file);
/// Loads the pattern's tables, such as a map of coordinates, but not the images.
ProblemData load_tables(const Problem& problem);
ProblemData load_problem_data(const Problem& problem);

/// Lays level 0 out as it lies in the user's buffer, by `source_layout`. The padding holds junk.
Bytes source_bytes(const HostImage& image);

}  // namespace textune
